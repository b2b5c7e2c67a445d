/** Connects the pointer, the keyboard and the buttons to the line and zone editor. */

import { api, ApiError } from "../api.js";
import { find } from "../dom.js";
import { drawEditor, hint, listShapes, showSettings } from "./editor-view.js";
import { Editor } from "./editor.js";
import { KINDS } from "./geometry.js";
import { savedScene, Stage } from "./stage.js";

/** @typedef {import("./geometry.js").Point} Point */

/** @type {Record<string, Point>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
/** @type {Record<string, () => void>} */
const KEYS = {
  v: () => editor.choose(null),
  escape: () => editor.choose(null),
  l: () => editor.choose("lines"),
  z: () => editor.choose("zones"),
  i: () => editor.choose("ignored_areas"),
  g: () => editor.choose("ground"),
  enter: () => editor.confirm(),
  n: () => editor.nextShape(),
  p: () => editor.nextPoint(),
  a: () => editor.addPoint(),
  f: () => editor.flip(),
  delete: () => editor.remove(),
  backspace: () => editor.remove(),
};
/** @type {Record<string, (shift: boolean) => void>} */
const CONTROL_KEYS = { z: (shift) => editor.undo(shift), y: () => editor.undo(true), s: save };

const list = find("#shapes", HTMLElement);
const problem = find("#problem", HTMLElement);
const [saveButton, undoButton, redoButton] = ["#save", "#undo", "#redo"].map((id) => find(id, HTMLButtonElement));
const tools = [...document.querySelectorAll("button")].filter((button) => "tool" in button.dataset);
const stage = new Stage(show);
const { canvas } = stage;

let { revision } = savedScene();
let editor = new Editor(savedScene());
/** @type {Point | null} */
let pointer = null;
/** @type {{start: Point, points: Point[]} | null} */
let drag = null;
let saving = false;
let savedOnce = false;

function show() {
  drawEditor(stage, editor, pointer);
  listShapes(list, editor);
  showSettings(editor);
  for (const button of tools) button.ariaPressed = String(button.dataset.tool === (editor.tool ?? ""));
  find("#no-shapes", HTMLElement).hidden = editor.spots.length > 0;
  say("#hint", hint(editor));
  say("#save-state", editor.changed ? "Not saved yet" : savedOnce ? "Saved" : "");
  saveButton.disabled = saving || !editor.changed;
  undoButton.disabled = !editor.past.length;
  redoButton.disabled = !editor.future.length;
  canvas.style.cursor = editor.tool ? "crosshair" : pointer && editor.spotAt(pointer, stage.frame) ? "move" : "";
}

/** A screen reader repeats a live region whenever it is written. @type {(selector: string, text: string) => void} */
function say(selector, text) {
  const element = find(selector, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** Makes a change that is one step to undo. @param {() => void} action */
function change(action) {
  if (saving) return;
  action();
  editor.settle();
  show();
}

async function save() {
  editor.finish();
  if (!editor.changed) return;
  saving = list.inert = problem.hidden = true;
  try {
    const { scene, selected } = editor;
    const json = { ...scene, ground: scene.ground[0] ?? null, revision };
    const saved = savedScene(await api(saveButton.dataset.url ?? "", { method: "PATCH", json }));
    [editor, revision, savedOnce] = [new Editor(saved), saved.revision, true];
    editor.selected = selected && { kind: selected.kind, index: selected.index };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const advice = error.status === 409 ? " Reload the page to see theirs, or save again to replace it with yours." : "";
    Object.assign(problem, { hidden: false, textContent: error.message + advice });
    if (error.status === 409) await overrule();
  } finally {
    saving = list.inert = false;
    show();
  }
}

/** Lets the next save replace someone else's, in which some of our shapes may be gone. */
async function overrule() {
  const theirs = savedScene(await api(saveButton.dataset.url ?? ""));
  revision = theirs.revision;
  for (const kind of KINDS) {
    const ids = theirs[kind].map(({ id }) => id);
    for (const shape of editor.scene[kind]) if (!ids.includes(shape.id)) shape.id = null;
  }
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || saving) return;
  canvas.setPointerCapture(event.pointerId);
  pointer = stage.shareAt(event);
  if (editor.tool) {
    editor.place(pointer, stage.frame);
  } else {
    editor.selected = editor.spotAt(pointer, stage.frame);
    if (editor.selected?.edge !== undefined) editor.addPoint(editor.selected.edge);
    drag = editor.shape && { start: pointer, points: editor.shape.points };
  }
  show();
});
canvas.addEventListener("pointermove", (event) => {
  pointer = stage.shareAt(event);
  if (drag) editor.move([pointer[0] - drag.start[0], pointer[1] - drag.start[1]], drag.points);
  show();
});
canvas.addEventListener("lostpointercapture", () => {
  drag = null;
  change(() => pointer && editor.tool === "lines" && editor.place(pointer, stage.frame));
});

document.addEventListener("keydown", (event) => {
  const [key, control] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (typing && (key === "enter" || key === "escape")) return canvas.focus();
  if (typing && !(control && key === "s")) return;
  if (event.altKey || drag || (key === "enter" && event.target !== canvas)) return;
  const { width, height } = stage.frame;
  const pixels = event.shiftKey ? 20 : 2;
  const nudge = () => editor.move([(ARROWS[key][0] * pixels) / width, (ARROWS[key][1] * pixels) / height]);
  const action = control ? CONTROL_KEYS[key] : key in ARROWS && editor.shape ? nudge : KEYS[key];
  if (!action) return;
  event.preventDefault();
  canvas.focus();
  change(() => action(event.shiftKey));
});

/** Selects the shape in whose row this happened. @param {Event} event */
function selectRow({ target }) {
  const position = [...list.children].findIndex((row) => target instanceof Node && row.contains(target));
  editor.choose(null);
  editor.selected = editor.spots[position] ?? null;
}

list.addEventListener("focusin", (event) => change(() => selectRow(event)));
list.addEventListener("input", ({ target }) => {
  if (editor.shape && target instanceof HTMLInputElement) editor.shape.name = target.value;
  show();
});
list.addEventListener("click", (event) =>
  change(() => {
    const action = event.target instanceof Element && event.target.closest("button")?.dataset.action;
    selectRow(event);
    if (action === "flip") editor.flip();
    if (action === "delete") editor.remove();
  }),
);
for (const panel of document.querySelectorAll("[data-settings]")) {
  panel.addEventListener("input", ({ target }) => {
    if (!editor.shape) return;
    if (target instanceof HTMLSelectElement) editor.shape.use = target.value;
    if (target instanceof HTMLInputElement) Object.assign(editor.shape, { [target.name]: target.value ? target.valueAsNumber : null });
    show();
  });
  panel.addEventListener("focusout", () => editor.settle());
}
for (const button of tools) {
  button.addEventListener("click", () => {
    change(() => editor.choose(KINDS.find((kind) => kind === button.dataset.tool) ?? null));
    canvas.focus();
  });
}
saveButton.addEventListener("click", () => change(save));
undoButton.addEventListener("click", () => change(() => editor.undo()));
redoButton.addEventListener("click", () => change(() => editor.undo(true)));
addEventListener("beforeunload", (event) => editor.changed && event.preventDefault());
