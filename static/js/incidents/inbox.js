/** The inbox: a list, and the desk beside it. A verdict moves on to the next incident that has none. */

import { find, toast } from "../dom.js";
import { connectActions } from "../review/keys.js";
import { DESK_KEYS, Desk } from "./desk.js";

/** @import {Actions} from "../review/keys.js" */

const KEYS = { ...DESK_KEYS, j: "down", arrowdown: "down", k: "up", arrowup: "up", enter: "open", "/": "search" };

const filters = find("#filters", HTMLFormElement);
filters.addEventListener("change", ({ target }) => {
  // A date that is being typed passes through the years 2, 20 and 202.
  if (target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === "date" && target.validity.valid)) {
    filters.requestSubmit();
  }
});
const rows = [...document.querySelectorAll("#list > li")].filter((row) => row instanceof HTMLElement);
connectActions(KEYS, { search: () => find("[name=q]", HTMLInputElement, filters).select(), ...(rows.length ? connectList() : {}) });

/** @returns {Actions} */
function connectList() {
  const rowOf = (/** @type {number} */ id) => rows.find(({ dataset }) => dataset.id === String(id));
  /** @type {Map<number, string>} */
  const shown = new Map();
  let index = 0;
  const desk = new Desk({
    loaded({ id, verdict, html }) {
      const row = rowOf(id);
      if (row && shown.get(id) !== html.row) row.innerHTML = html.row;
      shown.set(id, html.row);
      setVerdict(row, verdict);
    },
    judged(verdict) {
      const waited = !rows[index].dataset.verdict;
      setVerdict(rows[index], verdict);
      if (!waited) return;
      const next = [...rows.slice(index + 1), ...rows.slice(0, index)].find(({ dataset }) => !dataset.verdict);
      if (next) select(next);
      else {
        toast(document.querySelector("#older") ? "That is all on this page. Press J at its end for older ones." : "That was the last in this list.");
      }
    },
    returned: (id) => id === desk.id || select(rowOf(id)),
  });

  /** @param {HTMLElement | undefined} row */
  function select(row, scroll = true) {
    if (!row) return;
    index = rows.indexOf(row);
    for (const each of rows) each.ariaCurrent = String(each === row);
    if (scroll) row.scrollIntoView({ block: "nearest" });
    desk.open(Number(row.dataset.id));
    if (rows[index + 1]) desk.load(Number(rows[index + 1].dataset.id), true);
  }

  for (const row of rows) {
    desk.seen.set(Number(row.dataset.id), Number(row.dataset.revision));
    row.addEventListener("click", (event) => {
      // A row is a link to the incident's page, which a second click, or one for a new tab, follows.
      if (row === rows[index] || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      select(row);
      row.querySelector("a")?.blur();
    });
  }
  select(rows[0], false);
  return {
    ...desk.actions,
    down: () => (rows[index + 1] ? select(rows[index + 1]) : document.getElementById("older")?.click()),
    up: () => select(rows[index - 1]),
    open: () => location.assign(find("a", HTMLAnchorElement, rows[index]).href),
  };
}

/**
 * Keeps the counts on the tabs right.
 * @param {HTMLElement | undefined} row
 * @param {string} verdict
 */
function setVerdict(row, verdict) {
  if (!row || row.dataset.verdict === verdict) return;
  for (const [i, state] of [row.dataset.verdict, verdict].entries()) {
    const count = find(`[data-count=${state || "waiting"}]`, HTMLElement);
    count.textContent = String(Number(count.textContent) + (i ? 1 : -1));
  }
  row.dataset.verdict = verdict;
}
