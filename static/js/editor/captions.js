/** Captions: the user's own, which is saved as it is typed, and for leads and ML staff the frame's others. */

import { find } from "../dom.js";
import { element } from "./notices.js";
import { callTask, SETUP } from "./server.js";

/** @import {Editor} from "./editor.js" */
/** @import {Task} from "./server.js" */
/** @typedef {{id: number, text: string, origin: string, author: string | null, own: boolean, accepted: boolean | null}} Caption */

const SAVE_AFTER_MS = 1000;
/** @type {Record<string, string>} */
const ORIGINS = { imported: "Imported", corrected: "A manager's correction", model: "Model-labelled" };

/** @type {(editor: Editor, report: (error: unknown) => void) => void} */
export function listCaptions(editor, report) {
  const [form, text] = [find("#caption-form", HTMLFormElement), find("#caption-text", HTMLTextAreaElement)];
  const [panel, state] = [find("#panel-captions", HTMLElement), find("#caption-state", HTMLElement)];
  const draftKey = (/** @type {Task} */ task) => `caption:${SETUP.owner}:${task.id}`;
  let saving = Promise.resolve();
  /** @type {Map<string, ReturnType<typeof setTimeout>>} */
  const timers = new Map();

  /** @type {(task: Task, caption: Caption) => HTMLElement} */
  function item(task, caption) {
    /** @type {(label: string, method: string) => HTMLElement} */
    const button = (label, method) =>
      element(
        "button",
        { className: "small", onclick: () => callTask(task, `captions/${caption.id}/`, method).then(load, report) },
        label,
      );
    const source = `${ORIGINS[caption.origin] ?? caption.author}${caption.accepted ? "" : ", not accepted yet"}`;
    const buttons = task.can_edit ? [caption.accepted ? "" : button("Accept", "POST"), button("Delete", "DELETE")] : [];
    const foot = element("div", { className: "row" }, element("span", { className: "help" }, source), ...buttons);
    return element("li", { className: "stack tight" }, element("p", { className: "anywhere" }, caption.text), foot);
  }

  /** Words that the server has not taken yet stay in the browser, and are sent when the frame is next opened. */
  function save(task = editor.task) {
    clearTimeout(timers.get(task.id));
    saving = saving.then(async () => {
      const draft = localStorage.getItem(draftKey(task));
      if (draft === null) return;
      const outcome = await callTask(task, "captions/", "PUT", { text: draft }).then(
        () => "Saved",
        (error) => `Not saved. ${error.message}`,
      );
      if (localStorage.getItem(draftKey(task)) !== draft) return;
      if (outcome === "Saved") localStorage.removeItem(draftKey(task));
      if (task.id === editor.task.id) state.textContent = outcome;
    });
    return saving;
  }

  async function load() {
    const { task } = editor;
    await save(task);
    if (panel.hidden) return;
    /** @type {Caption[] | undefined} */
    const captions = await callTask(task, "captions/").catch(report);
    if (!captions || task.id !== editor.task.id) return;
    text.value = localStorage.getItem(draftKey(task)) ?? captions.find(({ own }) => own)?.text ?? "";
    text.disabled = false;
    const others = captions.filter(({ own }) => !own).map((caption) => item(task, caption));
    find("#captions", HTMLElement).replaceChildren(...others);
    find(".when-empty", HTMLElement, panel).textContent = task.can_edit ? "" : "This frame has no captions.";
  }

  editor.on("open", () => {
    Object.assign(text, { value: "", disabled: true });
    state.textContent = "";
    form.hidden = !editor.task.can_edit;
    find("#captions", HTMLElement).replaceChildren();
    load();
  });
  panel.addEventListener("show", load);
  addEventListener("online", () => save());
  text.addEventListener("input", () => {
    const { task } = editor;
    localStorage.setItem(draftKey(task), text.value);
    state.textContent = "Saving…";
    clearTimeout(timers.get(task.id));
    timers.set(task.id, setTimeout(save, SAVE_AFTER_MS, task));
  });
  text.addEventListener("blur", () => save());
  text.addEventListener("keydown", (event) => {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save();
    find("#stage", HTMLElement).focus();
  });
}
