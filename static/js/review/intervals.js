/** A recording's flows as a table of totals by interval. */

import { find } from "../dom.js";
import { binned } from "./series.js";

/** @import {Feed} from "./feed.js" */

/** @type {(tag: string, texts: (string | number)[]) => HTMLTableRowElement} */
function row(tag, texts) {
  const line = document.createElement("tr");
  line.append(...texts.map((text, i) => Object.assign(document.createElement(tag), { textContent: text, className: i ? "number" : "" })));
  return line;
}

/**
 * @param {Feed} feed
 * @returns A function that opens the table.
 */
export function connectIntervals(feed) {
  const dialog = find("#intervals", HTMLDialogElement);
  const length = find("select", HTMLSelectElement, dialog);
  const fill = () => {
    if (!dialog.open) return;
    const [{ duration, results }, step] = [feed.status, Number(length.value)];
    const flows = results?.flows ?? [];
    const tables = feed.chunkRows();
    const totals = (/** @type {string} */ column) =>
      new Map(binned(tables, column, [0, duration], step).map(({ start, sum }) => [start, sum]));
    const columns = flows.flatMap((flow) => flow.columns.map(totals));
    const starts = Array.from({ length: Math.ceil(duration / step) }, (_, i) => i * step);
    const rows = starts.map((start) => row("td", [feed.clock.time(start), ...columns.map((sums) => sums.get(start) ?? "no data")]));
    find("thead", HTMLElement, dialog).replaceChildren(row("th", ["From", ...flows.flatMap(({ name }) => [`${name} in`, `${name} out`])]));
    find("tbody", HTMLElement, dialog).replaceChildren(...rows);
  };
  length.value = [...length.options].find(({ value }) => feed.status.duration / Number(value) <= 30)?.value ?? "3600";
  length.addEventListener("change", fill);
  feed.addEventListener("data", fill);
  return () => {
    dialog.showModal();
    fill();
  };
}
