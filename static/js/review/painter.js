import { freshContext } from "./canvas.js";
import { roundStep } from "./clock.js";

/** @import {Clock} from "./clock.js" */
/** @import {Span} from "./types.js" */
/** @import {Viewport} from "./viewport.js" */
/** @typedef {[number, number, number, number]} Rectangle */

export const AXIS_HEIGHT = 22;
const TICK_SPACING_PX = 90;
const HATCH_PX = 8;

/** Draws on a canvas whose width is a stretch of time. Colours are the names of the stylesheet's tokens. */
export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport} view
   */
  constructor(canvas, view) {
    const { context, width, height } = freshContext(canvas);
    this.context = context;
    this.width = width;
    this.height = height;
    this.view = view;
    this.styles = getComputedStyle(canvas);
  }

  /** @param {string} name */
  colour(name) {
    return this.styles.getPropertyValue(`--${name}`);
  }

  /** @param {number} t */
  x(t) {
    return this.view.shareAt(t) * this.width;
  }

  /**
   * @param {string} colour
   * @param {Rectangle | Path2D} shape
   */
  block(colour, shape, alpha = 1) {
    const context = Object.assign(this.context, { fillStyle: this.colour(colour), globalAlpha: alpha });
    if (shape instanceof Path2D) context.fill(shape);
    else context.fillRect(...shape);
    context.globalAlpha = 1;
  }

  /**
   * @param {string} colour
   * @param {Rectangle} rectangle
   */
  hatch(colour, [left, top, width, height], alpha = 0.22) {
    const { context } = this;
    context.save();
    context.clip(new Path2D(`M${left} ${top}h${width}v${height}H${left}z`));
    context.beginPath();
    for (let x = left - height - (left % HATCH_PX); x < left + width; x += HATCH_PX) {
      context.moveTo(x, top + height);
      context.lineTo(x + height, top);
    }
    Object.assign(context, { strokeStyle: this.colour(colour), globalAlpha: alpha, lineWidth: 1 }).stroke();
    context.restore();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   * @returns The text's width.
   */
  text(text, x, y, colour = "text-muted", align = "left") {
    Object.assign(this.context, { fillStyle: this.colour(colour), textAlign: align }).fillText(text, x, y);
    return this.widthOf(text);
  }

  /** @param {string} text */
  widthOf(text) {
    return this.context.measureText(text).width;
  }

  /**
   * The part of a stretch of time that is in view, in pixels, and never too thin to see.
   * @param {Span} span
   * @param {number} thinnest
   */
  extent([start, end], thinnest) {
    if (end < this.view.from || start > this.view.to) return null;
    const left = Math.min(Math.max(this.x(start), 0), this.width - thinnest);
    return { left, width: Math.max(Math.min(this.x(end), this.width) - left, thinnest) };
  }

  /** @param {Clock} clock */
  axis(clock) {
    const step = roundStep((this.view.span * TICK_SPACING_PX) / this.width);
    for (const { t, label, day } of clock.ticks(this.view.from, this.view.to, step)) {
      const x = Math.round(this.x(t));
      this.block("border", [x, 4, 1, this.height], 0.7);
      if (x + 5 + this.widthOf(label) < this.width) this.text(label, x + 5, AXIS_HEIGHT / 2, day ? "text" : undefined);
    }
  }
}
