/** Turns the mouse, pens and fingers on the stage into gestures, pans and zooms. */

import { centre, distance } from "../footage/geometry.js";
import { begin } from "./gestures.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Gesture} from "./gestures.js" */

const REACH_PX = { mouse: 5, pen: 7, touch: 14 };
const RESIZE_CURSORS = ["nwse", "ns", "nesw", "ew", "", "ew", "nesw", "ns", "nwse"];

/** @type {(event: PointerEvent) => number} How near counts as on, and how far counts as a drag. */
const reachOf = ({ pointerType }) => REACH_PX[/** @type {"mouse"} */ (pointerType)] ?? REACH_PX.mouse;

export class Pointer {
  /** Whether Space is down, which makes any press a pan. */
  panning = false;
  /** @type {{gesture: Gesture, pointer: number, from: Point, dragged: boolean} | null} */ #press = null;
  /** @type {Gesture | null} A box that waits for its second click. */ #waiting = null;
  /** @type {Map<number, Point>} Pointers that move the view. */ #holding = new Map();
  /** @type {Point} */ #last = [0, 0];
  #penSeen = false;

  /**
   * @param {HTMLElement} stage
   * @param {Editor} editor
   * @param {(at: Point) => void} pin starts a comment
   */
  constructor(stage, editor, pin) {
    this.stage = stage;
    this.editor = editor;
    this.pin = pin;
    stage.addEventListener("pointerdown", (event) => this.#down(event));
    stage.addEventListener("pointermove", (event) => this.#move(event));
    stage.addEventListener("pointerup", (event) => this.#up(event));
    stage.addEventListener("pointercancel", (event) => {
      this.#holding.delete(event.pointerId);
      if (event.pointerId === this.#press?.pointer) this.cancel();
    });
    stage.addEventListener("pointerleave", () => {
      Object.assign(editor, { pointer: null, hovered: undefined }).tell("motion");
    });
    stage.addEventListener("contextmenu", (event) => event.preventDefault());
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    editor.on("open", () => this.cancel());
    editor.on("change", () => {
      if (!editor.sketch) this.#waiting = null;
      if (editor.tool !== "select") stage.style.cursor = "";
    });
  }

  /** Whether a button is down in a drag or a drawing. */
  get isBusy() {
    return !!this.#press;
  }

  /** Drops what is being drawn or dragged, and returns whether there was anything. */
  cancel() {
    const busy = !!(this.#press || this.#waiting);
    this.#press = this.#waiting = null;
    Object.assign(this.editor, { sketch: null, preview: null }).tell("motion");
    return busy;
  }

  /** @type {(event: MouseEvent) => Point} */
  #onScreen = (event) => {
    const { left, top } = this.stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  /** @param {PointerEvent} event */
  #down(event) {
    const { editor } = this;
    const [from, pointer] = [this.#onScreen(event), event.pointerId];
    const [at, reach] = [editor.view.toFrame(from), reachOf(event) / editor.view.scale];
    const isFinger = event.pointerType === "touch";
    event.preventDefault();
    this.stage.focus({ preventScroll: true });
    this.stage.setPointerCapture(pointer);
    this.#penSeen ||= event.pointerType === "pen";
    // A hand rests on the glass while its pen draws.
    if (isFinger && this.#penSeen && this.#press) return;
    if (isFinger && this.#press) {
      this.#holding.set(this.#press.pointer, this.#last);
      this.cancel();
    }
    if (!isFinger) this.#holding.clear();
    if (event.button || this.panning || this.#holding.size || (isFinger && this.#penSeen)) {
      this.#holding.set(pointer, from);
      const pickUp = (/** @type {Point} */ _, /** @type {boolean} */ dragged) =>
        void (dragged || editor.take(editor.pick(at, reach)));
      if (event.button === 2) this.#press = { gesture: { end: pickUp }, pointer, from, dragged: false };
      return;
    }
    if (editor.offer) Object.assign(editor, { offer: null }).refresh();
    const gesture = this.#waiting ?? begin(editor, at, reach, event, this.pin);
    this.#press = { gesture, pointer, from, dragged: !!this.#waiting };
    this.#waiting = null;
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { editor } = this;
    const [screen, press] = [this.#onScreen(event), this.#press];
    if (this.#holding.has(event.pointerId)) this.#moveView(event.pointerId, screen);
    else if (press && press.pointer !== event.pointerId) return;
    this.#last = screen;
    const at = editor.view.toFrame(screen);
    editor.pointer = at;
    if (press) {
      press.dragged ||= distance(press.from, screen) > reachOf(event) * 0.6;
      if (press.dragged) press.gesture.move?.(at, event);
    } else if (this.#waiting) this.#waiting.move?.(at, event);
    else if (!this.#holding.size && !editor.isDrawing) this.#hover(at, reachOf(event) / editor.view.scale);
    editor.tell("motion");
  }

  /** @type {(at: Point, reach: number) => void} */
  #hover = (at, reach) => {
    const { editor } = this;
    const item = editor.pick(at, reach, editor.tool === "link" ? editor.selected : undefined);
    const grip = editor.selected.size < 2 && item?.grip;
    const cursor = grip ? `${RESIZE_CURSORS[(grip[1] + 1) * 3 + grip[0] + 1]}-resize` : "move";
    editor.hovered = item?.person;
    this.stage.style.cursor = item && editor.canEdit && editor.tool === "select" ? cursor : "";
  };

  /**
   * One pointer pans, and two also zoom.
   * @param {number} pointer
   * @param {Point} to
   */
  #moveView(pointer, to) {
    const before = [...this.#holding.values()];
    const after = [...this.#holding.set(pointer, to).values()];
    const [[x1, y1], [x2, y2]] = [centre(before), centre(after)];
    this.editor.view.panBy([x2 - x1, y2 - y1]);
    if (after.length > 1)
      this.editor.view.zoomBy(distance(after[0], after[1]) / (distance(before[0], before[1]) || 1), [x2, y2]);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const { editor } = this;
    const press = this.#press;
    this.#holding.delete(event.pointerId);
    if (press?.pointer !== event.pointerId) return;
    this.#press = null;
    const next = press.gesture.end(editor.view.toFrame(this.#onScreen(event)), press.dragged, event);
    if (next) this.#waiting = next;
    editor.tell("motion");
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const { view } = this.editor;
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 33 : 1));
    // A touchpad's pinch comes as a wheel with Ctrl, in much smaller steps.
    const speed = event.ctrlKey && Math.abs(dy) < 50 ? 0.01 : 0.002;
    if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) view.panBy([-dx, -dy]);
    else view.zoomBy(Math.exp(-dy * speed), this.#onScreen(event));
    this.editor.pointer = view.toFrame(this.#onScreen(event));
  }
}
