/** Which part of the frame is on screen. Screen positions are CSS pixels from the stage's corner. */

import { clamp } from "../footage/geometry.js";
import { holds, middle, sides } from "./geometry.js";

/** @import {Point, Size} from "../footage/geometry.js" */
/** @import {Shape} from "./geometry.js" */

const MARGIN_PX = 12;
const MAX_SCALE = 32;

export class Viewport {
  scale = 1;
  /** @type {Point} */ offset = [0, 0];
  /** @type {Size} */ frame = { width: 1, height: 1 };
  /** @type {Size} */ stage = { width: 1, height: 1 };
  fitted = true;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get fitScale() {
    const { frame, stage } = this;
    return Math.max(
      Math.min((stage.width - 2 * MARGIN_PX) / frame.width, (stage.height - 2 * MARGIN_PX) / frame.height),
      0.01,
    );
  }

  /** @type {(screen: Point) => Point} */
  toFrame = ([x, y]) => [(x - this.offset[0]) / this.scale, (y - this.offset[1]) / this.scale];

  /** @type {(shape: Shape) => Shape} */
  toScreen = (shape) => shape.map((value, index) => value * this.scale + this.offset[index % 2]);

  /** @param {Size} stage */
  resize(stage) {
    this.stage = stage;
    if (this.fitted) this.fit();
    else this.panBy([0, 0]);
  }

  fit() {
    this.#centre([this.frame.width / 2, this.frame.height / 2], this.fitScale);
    this.fitted = true;
  }

  /** @param {Point} step */
  panBy([dx, dy]) {
    this.#place([this.offset[0] + dx, this.offset[1] + dy], this.scale);
  }

  /**
   * Zooms so that what is at a position on screen stays there.
   * @param {number} factor
   * @param {Point} [at]
   */
  zoomBy(factor, at = [this.stage.width / 2, this.stage.height / 2]) {
    const scale = clamp(this.scale * factor, Math.min(this.fitScale / 2, 1), Math.max(MAX_SCALE, this.fitScale));
    const [x, y] = this.toFrame(at);
    this.#place([at[0] - x * scale, at[1] - y * scale], scale);
  }

  /** @param {Shape} box */
  zoomTo(box) {
    const [wide, high] = sides(box).map((side) => Math.max(side, 40) * 1.6);
    this.#centre(middle(box), Math.min(this.stage.width / wide, this.stage.height / high));
  }

  /**
   * Pans to a box, unless all of it is in view.
   * @param {Shape} box
   */
  reveal(box) {
    const [x1, y1, x2 = x1, y2 = y1] = this.toScreen(box);
    const view = [0, 0, this.stage.width, this.stage.height];
    if (!holds(view, [x1, y1]) || !holds(view, [x2, y2])) this.#centre(middle(box), this.scale);
  }

  /** @type {(point: Point, scale: number) => void} */
  #centre = ([x, y], scale) =>
    this.#place([this.stage.width / 2 - x * scale, this.stage.height / 2 - y * scale], scale);

  /**
   * The frame always reaches the middle of the stage, so it cannot be panned out of sight.
   * @param {Point} offset
   * @param {number} scale
   */
  #place([x, y], scale) {
    const [midX, midY] = [this.stage.width / 2, this.stage.height / 2];
    this.offset = [clamp(x, midX - this.frame.width * scale, midX), clamp(y, midY - this.frame.height * scale, midY)];
    this.scale = scale;
    this.fitted = false;
    this.onChange();
  }
}
