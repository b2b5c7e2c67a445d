/** What a press of the mouse, a pen or a finger starts, for each tool. */

import { draw, link, moved, resized, settle } from "./edits.js";
import { between, clipped, holds, middle, sides } from "./geometry.js";
import { shapeOf } from "./people.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Editor, Kind} from "./editor.js" */
/**
 * @typedef {object} Gesture Points are in the frame. `move` is called only once the press has become a drag.
 * @property {(at: Point, event: PointerEvent) => void} [move]
 * @property {(at: Point, dragged: boolean, event: PointerEvent) => Gesture | undefined | void} end
 *   A gesture that it returns goes on with no button held, until the next click.
 */

/** @type {(event: PointerEvent) => boolean} Some desktops keep Alt with a drag for themselves. */
const isApart = (event) => event.altKey || event.ctrlKey || event.metaKey;

/** @type {(event: PointerEvent) => "new" | "selected" | undefined} */
const destination = (event) => (isApart(event) ? "new" : event.shiftKey ? "selected" : undefined);

/** @type {(from: Point, to: Point) => Point} In whole pixels, so that the size shown is the size kept. */
const stepOf = (from, to) => [Math.round(to[0] - from[0]), Math.round(to[1] - from[1])];

/** @type {(editor: Editor, kind: Kind, start: Point) => Gesture} By a drag, or by two clicks. */
function drawBox(editor, kind, start) {
  /** @type {(at: Point) => number[]} */
  const boxTo = (at) => clipped(between(start, at).map(Math.round), editor.task);
  /** @type {Gesture} */
  const secondClick = {
    move(at) {
      editor.sketch = { kind, shape: boxTo(at) };
    },
    end(at, _dragged, event) {
      editor.sketch = null;
      if (sides(boxTo(at)).every(Boolean)) draw(editor, kind, boxTo(at), destination(event));
    },
  };
  editor.sketch = { kind, shape: boxTo(start) };
  return {
    move: secondClick.move,
    end: (at, dragged, event) => (dragged ? secondClick.end(at, true, event) : secondClick),
  };
}

/** @type {(editor: Editor, start: Point, adding: boolean, onClick: () => void) => Gesture} */
function marquee(editor, start, adding, onClick) {
  return {
    move(at) {
      editor.sketch = { kind: "marquee", shape: between(start, at) };
    },
    end(at, dragged) {
      editor.sketch = null;
      if (!dragged) return onClick();
      const inside = editor.labels.people.filter(
        (person) =>
          !editor.locked.has(person.id) &&
          editor.shownParts(person).some((part) => holds(between(start, at), middle(shapeOf(person, part)))),
      );
      editor.select([...(adding ? editor.selected : []), ...inside.map(({ id }) => id)]);
    },
  };
}

/** @type {(editor: Editor, start: Point, reach: number, event: PointerEvent) => Gesture} */
function selectOrDrag(editor, start, reach, event) {
  const item = editor.pick(start, reach);
  const id = item?.person?.id;
  if (!item || event.shiftKey) {
    return marquee(editor, start, event.shiftKey, () => {
      if (!event.shiftKey) editor.select([]);
      else if (id !== undefined) editor.toggleSelected(id);
    });
  }
  const many = id !== undefined && editor.selected.size > 1 && editor.selected.has(id);
  if (!many) editor.take(item);
  const grip = !many && item.grip;
  return {
    move(at, now) {
      const step = stepOf(start, at);
      if (editor.canEdit) editor.preview = grip ? resized(editor, grip, step) : moved(editor, step, isApart(now));
    },
    end(at, dragged, now) {
      if (!dragged) return editor.take(item);
      // The labels are read again, since a save may have brought in someone else's during the drag.
      this.move?.(at, now);
      settle(editor, editor.preview ?? editor.labels);
    },
  };
}

/**
 * @param {Editor} editor
 * @param {Point} at
 * @param {number} reach
 * @param {PointerEvent} event
 * @param {(at: Point) => void} pin starts a comment
 * @returns {Gesture}
 */
export function begin(editor, at, reach, event, pin) {
  const { tool, task } = editor;
  const inFrame = (/** @type {Point} */ point) => holds([0, 0, task.width, task.height], point);
  if (tool === "select") return selectOrDrag(editor, at, reach, event);
  if (tool === "comment") return { end: (end) => void (inFrame(end) && pin(end)) };
  if (tool === "point")
    return { end: (end, _, now) => void (inFrame(end) && draw(editor, tool, end, destination(now))) };
  if (tool !== "link") return drawBox(editor, tool, at);
  return {
    end(end) {
      const target = editor.pick(end, reach, editor.selected)?.person;
      if (target) link(editor, target);
      editor.use("select");
    },
  };
}
