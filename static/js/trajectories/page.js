/** Marks trajectories as in or out. A job may replace the whole region, so events are heard on the document. */

import { api } from "../api.js";
import { find, toast } from "../dom.js";

/** @type {Record<string, string>} */
const MARKS = { i: "in", o: "out", u: "" };
/** @type {Record<string, number>} */
const STEPS = { j: 1, k: -1 };

/** Saves go one after another, so that the last mark made is the one kept. */
let saving = Promise.resolve();

const rows = () => [...document.querySelectorAll("li[data-row]")].filter((row) => row instanceof HTMLElement);
/** @param {HTMLElement} row */
const pathOf = (row) => find(`[data-path="${row.dataset.row}"]`, SVGGElement);
/** @param {Error} error */
const complain = (error) => toast(error.message, "error");

/** @param {HTMLElement} row */
function choose(row) {
  for (const old of document.querySelectorAll("#trajectories [aria-current]")) old.removeAttribute("aria-current");
  for (const element of [row, pathOf(row)]) element.setAttribute("aria-current", "true");
}

/**
 * @param {HTMLElement} row
 * @param {string} direction
 */
function show(row, direction) {
  for (const [which, change] of [[row.dataset.direction, -1], [direction, 1]]) {
    const total = find(`[data-total="${which}"]`, HTMLElement);
    total.textContent = String(Number(total.textContent) + Number(change));
  }
  row.dataset.direction = pathOf(row).dataset.direction = direction;
  for (const button of row.querySelectorAll("button")) button.ariaPressed = String(button.value === direction);
}

/**
 * @param {HTMLElement} row
 * @param {string} direction
 */
function mark(row, direction) {
  const url = find("#trajectories", HTMLElement).dataset.mark ?? "";
  const json = { trajectories: [Number(row.dataset.row)], direction };
  saving = saving
    .then(() => api(url, { method: "POST", json, keepalive: true }))
    .then(() => show(row, direction))
    .catch(complain);
}

document.addEventListener("focusin", ({ target }) => {
  const row = target instanceof Element && target.closest("li[data-row]");
  if (row instanceof HTMLElement) choose(row);
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const path = target.closest("[data-path]");
  if (path instanceof SVGGElement) find(`[data-row="${path.dataset.path}"]`, HTMLElement).focus();
  const row = target.closest("li[data-row]");
  if (row instanceof HTMLElement && target instanceof HTMLButtonElement) {
    mark(row, row.dataset.direction === target.value ? "" : target.value);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  const key = event.key.toLowerCase();
  const all = rows();
  const at = all.findIndex((row) => row.ariaCurrent);
  if (key in MARKS && at >= 0) {
    mark(all[at], MARKS[key]);
    all[at + 1]?.focus();
  } else if (key in STEPS) {
    all[Math.max(at + STEPS[key], 0)]?.focus();
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && form.dataset.post)) return;
  event.preventDefault();
  const url = form.dataset.post;
  saving = saving
    .then(() => api(url, { method: "POST", json: Object.fromEntries(new FormData(form)) }))
    .then(({ changed }) => (changed === 0 ? toast("No unmarked trajectory crosses that line.", "info") : location.reload()))
    .catch(complain);
});
