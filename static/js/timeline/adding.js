/** The dialog that adds an incident by hand. */

import { api } from "../api.js";
import { find } from "../dom.js";
import { iso } from "../review/clock.js";

/** @import {Clock} from "../review/clock.js" */
/** @import {Span} from "../review/types.js" */

/**
 * @param {(camera: string) => Clock} clockOf The clock of a camera's site.
 * @param {(id: number) => void} onAdded
 * @returns {(camera: number | undefined, span: Span) => void} A function that opens it.
 */
export function connectAdding(clockOf, onAdded) {
  const dialog = find("#add", HTMLDialogElement);
  const form = find("form", HTMLFormElement, dialog);
  const [camera, start] = [find("[name=camera]", HTMLSelectElement, form), find("[name=start]", HTMLInputElement, form)];
  const end = find("[name=end]", HTMLInputElement, form);
  const problem = find("[role=alert]", HTMLElement, form);
  const fields = [start, end];
  /** @type {Span} */
  let offered = [0, 0];
  const offer = () => {
    for (const [i, field] of fields.entries()) {
      field.value = clockOf(camera.value).reading(offered[i]);
      field.dataset.offered = field.value;
    }
  };
  camera.addEventListener("change", () => fields.every(({ value, dataset }) => value === dataset.offered) && offer());

  form.addEventListener("submit", async (event) => {
    if (event.submitter?.hasAttribute("formnovalidate")) return;
    event.preventDefault();
    // A time that is left as offered goes as an instant, which is clear even in an hour that came twice.
    const [starts_at, ends_at] = fields.map(({ value, dataset }, i) => (value === dataset.offered ? iso(offered[i]) : value));
    const json = { ...Object.fromEntries(new FormData(form)), starts_at, ends_at };
    const button = find(".primary", HTMLButtonElement, form);
    button.disabled = true;
    try {
      const { id } = await api("/api/inbox/", { method: "POST", json });
      dialog.close();
      onAdded(id);
    } catch (error) {
      Object.assign(problem, { textContent: /** @type {Error} */ (error).message, hidden: false });
    }
    button.disabled = false;
  });

  return (chosen, span) => {
    form.reset();
    problem.hidden = true;
    if (chosen) camera.value = String(chosen);
    offered = span;
    offer();
    dialog.showModal();
  };
}
