/** Changes what is selected, hidden or locked, none of which is saved. */

import { find } from "../dom.js";

/** @import {Editor} from "./editor.js" */
/** @import {Pointer} from "./pointer.js" */

/**
 * Puts all of the items into a set, or takes them out if all are in it.
 * @template T
 * @param {Editor} editor
 * @param {Set<T>} set
 * @param {T[]} items
 */
export function toggle(editor, set, items) {
  const allIn = items.every((item) => set.has(item));
  for (const item of items) set[allIn ? "delete" : "add"](item);
  editor.refresh();
}

/** @type {(editor: Editor, way: number) => void} */
export function cycle(editor, way) {
  const { people } = editor.labels;
  const place = people.findIndex(({ id }) => editor.selected.has(id));
  const next = people.at(place < 0 ? Math.min(way, 0) : (place + way) % people.length);
  if (next) editor.goTo(next);
}

/** @type {(editor: Editor, pointer: Pointer) => void} Each press lets go of one more thing. */
export function letGo(editor, pointer) {
  if (pointer.cancel()) return;
  if (editor.offer) editor.use(editor.tool);
  else if (editor.old) Object.assign(editor, { old: null }).refresh();
  else if (editor.tool !== "select") editor.use("select");
  else if (editor.selected.size || editor.region !== null) editor.select([]);
  // Tab goes through the people while the picture has the keyboard, so this is the way out to the buttons.
  else find("[data-command=select]", HTMLElement).focus();
}
