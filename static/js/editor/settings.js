/** Brightness, contrast and the choices of assistance, which the browser remembers for each person. */

import { find } from "../dom.js";
import { carryForward, lookAhead, prelabel } from "./assistance.js";
import { remember, remembered } from "./drafts.js";
import { afterPaint } from "./workflow.js";

/** @import {Editor} from "./editor.js" */

/** @type {(editor: Editor, report: (error: unknown) => void) => void} */
export function applySettings(editor, report) {
  const form = find("#settings", HTMLFormElement);
  const [brightness, contrast, completing] = ["brightness", "contrast", "completing"].map((id) =>
    find(`#${id}`, HTMLInputElement),
  );
  const start = find("#start", HTMLSelectElement);

  function apply() {
    const isPlain = brightness.value === "1" && contrast.value === "1";
    find("#picture", HTMLElement).style.filter = isPlain
      ? ""
      : `brightness(${brightness.value}) contrast(${contrast.value})`;
    editor.completing = completing.checked;
    remember("settings", JSON.stringify([brightness.value, contrast.value, completing.checked, start.value]));
  }
  const kept = remembered("settings");
  if (kept) [brightness.value, contrast.value, completing.checked, start.value] = JSON.parse(kept);
  apply();
  form.addEventListener("input", apply);
  start.addEventListener("change", () => start.blur());
  find("#plain", HTMLElement).addEventListener("click", () => {
    brightness.value = contrast.value = "1";
    apply();
  });

  editor.on("open", async () => {
    const { task, sheet } = editor;
    if (!task.can_edit || task.dataset.held_out || ["submitted", "accepted"].includes(task.state)) return;
    await afterPaint();
    if (editor.sheet !== sheet) return;
    lookAhead(editor);
    if (task.revision || sheet.dirty || !start.value) return;
    if (start.value === "carry" && (task.previous || task.frame?.previous)) await carryForward(editor).catch(report);
    if (editor.sheet === sheet) await prelabel(editor).catch(report);
  });
}
