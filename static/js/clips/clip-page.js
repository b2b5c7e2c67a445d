/** Watching one clip, and marking when there is a fight in it. */

import { api } from "../api.js";
import { find, toast } from "../dom.js";

const STEP_S = 0.2;
const SHORTEST_S = 1;

const page = find("#clip", HTMLElement);
const video = find("video", HTMLVideoElement, page);
const time = find("#time", HTMLInputElement);
const seconds = Number(page.dataset.seconds);
const button = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement);

/** @type {[number, number][]} */
let spans = JSON.parse(find("#saved-spans", HTMLScriptElement).text);
/** When the fight that is being marked starts. @type {number | null} */
let begun = null;
let unsaved = false;

/** @param {number} start @param {number} end @param {string} [className] */
function mark(start, end, className = "") {
  const bar = Object.assign(document.createElement("span"), { className });
  bar.style.left = `${(100 * Math.min(start, end)) / seconds}%`;
  bar.style.width = `${(100 * Math.abs(end - start)) / seconds}%`;
  return bar;
}

/** @param {[number, number]} span */
function listed(span) {
  const row = Object.assign(document.createElement("li"), { className: "row spread" });
  const [go, remove] = [`${span[0].toFixed(1)} to ${span[1].toFixed(1)} s`, "Remove"].map((textContent) =>
    Object.assign(document.createElement("button"), { className: "small quiet", textContent }),
  );
  go?.addEventListener("click", () => seek(span[0]));
  remove?.addEventListener("click", () => change(spans.filter((other) => other !== span)));
  row.append(go ?? "", remove ?? "");
  return row;
}

function showTime() {
  time.value = String(video.currentTime);
  find("#clock", HTMLElement).textContent = `${video.currentTime.toFixed(1)} of ${seconds.toFixed(1)} s`;
  button("play").textContent = video.paused ? "Play" : "Pause";
  const open = begun === null ? [] : [mark(begun, video.currentTime, "open")];
  find("#marks", HTMLElement).replaceChildren(...spans.map(([start, end]) => mark(start, end)), ...open);
}

function show() {
  find("#spans", HTMLElement).replaceChildren(...spans.map(listed));
  button("save").hidden = !spans.length;
  button("end").disabled = begun === null;
  // A fight that runs to the end must not be ended after the clip has begun again.
  video.loop = begun === null;
  showTime();
}

/** @param {[number, number][]} changed */
function change(changed) {
  [spans, unsaved] = [changed.sort((a, b) => a[0] - b[0]), true];
  show();
}

/** @param {number} to */
function seek(to) {
  video.pause();
  video.currentTime = Math.min(Math.max(to, 0), seconds);
  showTime();
}

function begin() {
  begun = video.currentTime;
  show();
}

/** Whether no fight is left half marked. */
function end() {
  if (begun === null) return true;
  const [start, stop] = [Math.min(begun, video.currentTime), Math.max(begun, video.currentTime)];
  if (stop - start < SHORTEST_S - 0.005) {
    toast(`A fight lasts ${SHORTEST_S} s or more. Go on to where it ends.`, "warning");
    return false;
  }
  begun = null;
  change([...spans, [start, stop]]);
  return true;
}

/** @param {object} json */
async function send(json) {
  try {
    await api(page.dataset.url ?? "", { method: "PATCH", json });
    return true;
  } catch (error) {
    toast(error instanceof Error ? error.message : String(error), "error");
    return false;
  }
}

/** @param {object} json */
async function label(json) {
  if (!(await send(json))) return;
  unsaved = false;
  const next = document.querySelector("#next");
  if (next instanceof HTMLElement) next.click();
  else location.reload();
}

/** @param {boolean} fight */
function labelWhole(fight) {
  if (!spans.length || confirm("Drop the times that are marked?")) label({ fight });
}

function toggle() {
  if (video.paused) video.play().catch(() => {});
  else video.pause();
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  play: toggle,
  begin,
  end,
  save: () => end() && spans.length && label({ spans }),
  fight: () => labelWhole(true),
  calm: () => labelWhole(false),
};
/** @type {Record<string, string>} */
const KEYS = { " ": "play", i: "begin", o: "end", s: "save", f: "fight", n: "calm", j: "next", k: "previous" };

for (const [id, act] of Object.entries(BUTTONS)) button(id).addEventListener("click", act);
for (const type of ["timeupdate", "play", "pause"]) video.addEventListener(type, showTime);
video.addEventListener("click", toggle);
time.addEventListener("input", () => seek(time.valueAsNumber));

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element) || target.closest("#details")) return;
  if (key === " " && target.closest("button, a")) return;
  const step = { ArrowLeft: -STEP_S, ArrowRight: STEP_S }[key];
  const id = KEYS[key.toLowerCase()];
  if (step) seek(video.currentTime + (event.shiftKey ? 5 * step : step));
  else if (!id) return;
  else if (!event.repeat) document.getElementById(id)?.click();
  event.preventDefault();
});

const details = document.querySelector("#details");
details?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (details instanceof HTMLFormElement && (await send(Object.fromEntries(new FormData(details))))) toast("Saved.");
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
show();
