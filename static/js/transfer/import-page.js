/** Sends what is dropped or chosen as one file, and goes on to its preview. */

import { api } from "../api.js";
import { chosen, dropped } from "../datasets/dropped.js";
import { Sender } from "../datasets/sender.js";
import { find } from "../dom.js";
import { tarOf } from "./tar.js";

/** @typedef {import("../datasets/dropped.js").Found} Found */

const listUrl = find("#import", HTMLElement).dataset.url ?? "";
const drop = find("#drop", HTMLElement);
const sending = find("#sending", HTMLElement);
const problem = find("#problem", HTMLElement);

/** @param {Found[]} found */
async function oneFile(found) {
  /** @type {[string, File][]} */
  const files = [];
  for (const { name, read } of found) files.push([name, await read()]);
  const [first, file] = files[0] ?? [];
  if (!first || !file) throw new Error("That folder is empty.");
  if (files.length === 1 && !first.includes("/")) return file;
  if (files.some(([name]) => /^[^/]*\.zip$/i.test(name))) throw new Error("Import one zip at a time.");
  const folder = first.split("/")[0] ?? "";
  return tarOf(files, files.every(([name]) => name.startsWith(`${folder}/`)) ? folder : `${files.length} files`);
}

/** @param {Sender} sender */
function showProgress(sender) {
  const megabytes = (/** @type {number} */ bytes) => Math.round(bytes / 1e6).toLocaleString("en-GB");
  find("progress", HTMLProgressElement, sending).value = sender.sentBytes / (sender.bytes || 1);
  find(".help", HTMLElement, sending).textContent = sender.offline
    ? "The connection broke. The upload goes on when it is back."
    : `Uploading: ${megabytes(sender.sentBytes)} of ${megabytes(sender.bytes)} MB`;
}

/** @param {Promise<Found[]> | Found[]} found */
async function send(found) {
  [drop.hidden, sending.hidden, problem.hidden] = [true, false, true];
  try {
    const file = await oneFile(await found);
    if (!file.size) throw new Error(`${file.name} is empty.`);
    const dataset = find("#dataset", HTMLInputElement).value.trim() || file.name.replace(/(.)\.[a-z]+$/i, "$1").slice(0, 100);
    const made = await api(listUrl, { method: "POST", json: { dataset_name: dataset, name: file.name, size_bytes: file.size } });
    const sender = new Sender();
    sender.addEventListener("change", () => showProgress(sender));
    await sender.send(`${listUrl}${made.id}/`, [chosen(file)]);
    if (sender.problems.length) throw new Error(sender.problems.join(" "));
    sending.hidden = true;
    location.assign(made.url);
  } catch (error) {
    [sending.hidden, problem.hidden] = [true, false];
    problem.textContent = error instanceof Error ? error.message : String(error);
  }
  drop.hidden = false;
}

for (const input of drop.querySelectorAll("input")) {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) send(files.map(chosen));
  });
}
// A file dropped beside the box would otherwise replace the page.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  if (event.dataTransfer?.files.length && sending.hidden) send(dropped(event.dataTransfer));
});
window.addEventListener("beforeunload", (event) => sending.hidden || event.preventDefault());
