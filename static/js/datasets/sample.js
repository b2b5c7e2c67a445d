/** Shows the field of the chosen way to pick frames, and how many frames that makes. */

import { find } from "../dom.js";
import { connectList, counted } from "./choosing.js";

/** @param {HTMLInputElement[]} boxes */
function show(boxes) {
  const method = find("[name=method]:checked", HTMLInputElement).value;
  for (const fields of document.querySelectorAll("fieldset")) {
    fields.hidden = fields.disabled = (fields.dataset.method ?? method) !== method;
  }
  const amount = find(`[name=${method}]`, HTMLInputElement).valueAsNumber;
  const chosen = boxes.filter((box) => box.checked).map(({ dataset }) => dataset);
  const each = chosen.map(({ seconds, frames }) => Math.min(Math.ceil(Number(seconds) / amount), Number(frames)));
  const total = method === "every_s" ? each.reduce((sum, count) => sum + count, 0) : amount;
  const estimate = amount > 0 ? `Up to ${counted(total, "frame")}` : "";
  find("#estimate", HTMLElement).textContent = chosen.length ? estimate : "Choose recordings";
}

connectList("recordings", show);
document.querySelector("#sampling")?.addEventListener("input", () => {
  show([...document.querySelectorAll("input")].filter((box) => box.name === "recordings"));
});
