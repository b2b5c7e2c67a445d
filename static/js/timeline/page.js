/** The timeline page: the board, with a wall of the chosen cameras above it. */

import { find, toast } from "../dom.js";
import { fetchCase } from "../incidents/cases.js";
import { Clock, DAY_S, elapsed } from "../review/clock.js";
import { connectActions } from "../review/keys.js";
import { Switches } from "../review/switches.js";
import { connectTransport, TRANSPORT_KEYS } from "../review/transport.js";
import { Wall } from "../review/wall.js";
import { connectAdding } from "./adding.js";
import { Board } from "./board.js";

/** @import {Camera, Span} from "../review/types.js" */

const SPANS = { month: 30 * DAY_S, week: 7 * DAY_S, day: DAY_S, hour: 3600, minute: 60 };
const KEYS = {
  ...TRANSPORT_KEYS,
  ...Object.fromEntries(Object.keys(SPANS).map((name, i) => [i + 1, name])),
  "[": "earlier",
  "]": "later",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  p: "previous",
  n: "next",
  enter: "open",
  i: "spanFrom",
  o: "spanTo",
  escape: "clear",
  a: "add",
  v: "videos",
};
const ADDED_S = 10;

/** @type {{t: number, cameras: number[], most: number, zones: Record<string, string>}} */
const opening = JSON.parse(find("#opening", HTMLScriptElement).text);
const wall = new Wall();
const board = new Board({
  click: (t, camera, mark) => (mark ? watch(mark.id) : go(t, camera)),
  select: (from, to) => select([Math.min(from, to), Math.max(from, to)]),
});
const { view, scrubber, clock, setup } = board;
const boxes = board.names.map((name) => find("input", HTMLInputElement, name));
const [watched, selected] = [find("#watched", HTMLElement), find("#selected", HTMLElement)];
const day = find("#day", HTMLInputElement);
/** The camera last pointed at. @type {number | undefined} */
let pointed = opening.cameras[0];
/** @type {{id: number, start: number, page: string} | null} */
let incident = null;

/** @param {Camera[]} cameras The latest chosen last. */
function choose(cameras) {
  wall.cameras = cameras.slice(-opening.most);
  for (const [i, box] of boxes.entries()) box.checked = wall.cameras.some(({ id }) => id === setup.cameras[i].id);
  remember();
}

/**
 * @param {number} t
 * @param {Camera} [camera]
 */
function go(t, camera) {
  if (camera && !wall.cameras.some(({ id }) => id === camera.id)) choose([...wall.cameras, camera]);
  if (wall.loop && (t < wall.loop[0] || t > wall.loop[1])) select(null);
  pointed = camera?.id ?? pointed;
  forget();
  wall.seek(t);
}

function forget() {
  incident = null;
  watched.hidden = true;
  wall.mark(0, null);
}

/** @param {Span | null} span */
function select(span) {
  board.selection = span;
  wall.loop = span;
  selected.hidden = !span;
  if (span) {
    find("span", HTMLElement, selected).textContent = `${clock.time(span[0])} to ${clock.time(span[1])} (${elapsed(span[1] - span[0])})`;
    wall.seek(span[0]);
  }
  scrubber.redraw();
}

/** @param {number} id */
async function watch(id) {
  const found = await fetchCase(id);
  if (!found) return;
  const { clip, page, html } = found;
  go(clip.span[0], clip.camera);
  incident = { id, page, start: clip.subject.span[0] };
  wall.mark(clip.camera.id, clip.subject);
  if (!parts.chosen.has("videos")) parts.buttons[0].click();
  wall.play();
  Object.assign(watched, { innerHTML: html.row, hidden: false });
  board.names[setup.cameras.findIndex((camera) => camera.id === clip.camera.id)]?.scrollIntoView({ block: "nearest" });
}

/** @param {1 | -1} way */
function step(way) {
  const at = incident ?? { start: wall.t, id: 0 };
  const marks = setup.cameras.flatMap((_, index) => board.row(index).marks);
  const order = (/** @type {typeof at} */ a, /** @type {typeof at} */ b) => way * (a.start - b.start || a.id - b.id);
  const [next] = marks.filter((mark) => mark.id !== at.id && order(mark, at) > 0).sort(order);
  if (next) watch(next.id);
  else toast(`There is no ${way > 0 ? "later" : "earlier"} incident in view.`, "info");
}

let remembering = 0;
/** Keeps the address such that a reload, or a colleague, sees the same. */
function remember() {
  clearTimeout(remembering);
  remembering = window.setTimeout(() => {
    const query = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries({ t: wall.t, from: view.from, span: view.span })) query.set(name, value.toFixed(0));
    query.delete("camera");
    for (const { id } of wall.cameras) query.append("camera", String(id));
    history.replaceState(null, "", `?${query}`);
  }, 400);
}

for (const [i, box] of boxes.entries()) {
  const camera = setup.cameras[i];
  box.addEventListener("change", () => {
    pointed = box.checked ? camera.id : pointed;
    choose([...wall.cameras.filter(({ id }) => id !== camera.id), ...(box.checked ? [camera] : [])]);
  });
}
wall.addEventListener("time", () => {
  if (wall.t === scrubber.playhead) return;
  scrubber.follow(wall.t, clock.moment(wall.t));
  remember();
});
scrubber.addEventListener("view", () => {
  if (day !== document.activeElement) day.value = clock.reading(scrubber.focus).slice(0, 10);
  for (const [name, span] of Object.entries(SPANS)) {
    find(`[data-action=${name}]`, HTMLElement).ariaPressed = String(Math.abs(view.span / span - 1) < 0.05);
  }
  remember();
});
day.addEventListener("change", () => {
  if (!day.value || !day.validity.valid) return;
  const [from, to] = clock.day(day.value);
  scrubber.show(from, to - from);
  go(from);
});
document.querySelector("#site")?.addEventListener("change", ({ target }) => {
  const site = /** @type {HTMLSelectElement} */ (target).value;
  location.assign(`?site=${site}&t=${wall.t.toFixed(0)}&from=${view.from.toFixed(0)}&span=${view.span.toFixed(0)}`);
});

const parts = new Switches(find("#parts", HTMLElement), showParts);
function showParts() {
  find("#stage-row", HTMLElement).hidden = !parts.chosen.has("videos");
  if (!parts.chosen.has("videos")) wall.play(false);
}

const add =
  document.querySelector("#add") &&
  connectAdding(
    (camera) => new Clock(0, opening.zones[camera]),
    (id) => {
      toast("The incident was added.");
      select(null);
      board.counts.refresh();
      watch(id);
    },
  );
const openAdding = () => add?.(pointed, board.selection ?? [wall.t, wall.t + ADDED_S]);

connectActions(KEYS, {
  ...connectTransport(wall, (t) => clock.moment(t)),
  ...Object.fromEntries(Object.entries(SPANS).map(([name, span]) => [name, () => scrubber.zoom(view.span / span)])),
  earlier: () => scrubber.show(view.from - view.span / 2),
  later: () => scrubber.show(view.from + view.span / 2),
  zoomIn: () => scrubber.zoom(2),
  zoomOut: () => scrubber.zoom(0.5),
  previous: () => step(-1),
  next: () => step(1),
  open: () => incident && location.assign(incident.page),
  spanFrom: () => {
    board.selection = [wall.t, wall.t];
    wall.loop = null;
    scrubber.redraw();
  },
  spanTo: () => board.selection && board.selection[0] < wall.t && select([board.selection[0], wall.t]),
  clear: () => {
    select(null);
    forget();
  },
  add: openAdding,
  videos: () => parts.buttons[0].click(),
});

wall.seek(opening.t);
choose(opening.cameras.flatMap((id) => setup.cameras.find((camera) => camera.id === id) ?? []));
showParts();
if (location.hash === "#add") openAdding();
