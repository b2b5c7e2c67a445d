/** The canvas over a camera's picture. */

import { find } from "../dom.js";
import { clamp, GROUND, KINDS } from "./geometry.js";
import { PAINTERS } from "./shapes.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Scene} Scene */

const MARGIN = 12; // Room to take hold of a point on the picture's edge.

/**
 * @param {any} [saved] as the API gives it; by default, the page's
 * @returns {Scene & {revision: number}}
 */
export function savedScene(saved = JSON.parse(find("#scene", HTMLScriptElement).text)) {
  return { ...saved, ground: saved.ground ? [{ ...saved.ground, name: GROUND }] : [] };
}

export class Stage {
  picture = find("#picture", HTMLImageElement);
  canvas = find("#drawing", HTMLCanvasElement);

  /** @param {() => void} redraw called whenever the picture's place on the page changes */
  constructor(redraw) {
    new ResizeObserver(redraw).observe(this.canvas);
    this.picture.addEventListener("load", redraw);
  }

  /** Where the picture lies on the canvas, in CSS pixels. */
  get frame() {
    const room = this.canvas.getBoundingClientRect();
    const ratio = this.picture.naturalWidth / this.picture.naturalHeight || 4 / 3;
    const width = Math.min(room.width - 2 * MARGIN, (room.height - 2 * MARGIN) * ratio);
    const height = width / ratio;
    return { left: (room.width - width) / 2, top: (room.height - height) / 2, width, height };
  }

  /**
   * The point of the picture that is nearest to the pointer, in shares.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  shareAt({ clientX, clientY }) {
    const { x, y } = this.canvas.getBoundingClientRect();
    const { left, top, width, height } = this.frame;
    return [clamp((clientX - x - left) / width, 0, 1), clamp((clientY - y - top) / height, 0, 1)];
  }

  /**
   * Draws the scene afresh, and returns the context, whose origin is the picture's top left.
   * @param {Scene} scene
   */
  draw(scene) {
    const { canvas, frame } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(frame.left, frame.top);
    for (const kind of [...KINDS].reverse()) {
      for (const shape of scene[kind]) PAINTERS[kind](context, shape, frame);
    }
    return context;
  }
}
