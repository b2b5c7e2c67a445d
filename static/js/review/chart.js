/** Draws the timeline: a time axis, a strip of incidents, the lanes, and where data is missing. */

import { freshContext } from "./canvas.js";
import { roundStep } from "./clock.js";
import { ceiling, figure, runs } from "./series.js";

/** @import {Clock} from "./clock.js" */
/** @import {Curve, Lane} from "./lanes.js" */
/** @import {Bin} from "./series.js" */
/** @import {Incident, Results, Span} from "./types.js" */
/** @import {Viewport} from "./viewport.js" */

const AXIS_HEIGHT = 22;
const STRIP_HEIGHT = 24;
const TITLE_HEIGHT = 20;
const TICK_SPACING_PX = 90;

/** @param {Lane[]} lanes */
export function chartHeight(lanes) {
  return lanes.reduce((sum, lane) => sum + TITLE_HEIGHT + lane.height, AXIS_HEIGHT + STRIP_HEIGHT + 4);
}

export class Chart {
  /** Where the last incident's mark ends, so that the next one's title does not run over it. */
  #markedTo = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport} view
   * @param {(name: string) => string} colour
   */
  constructor(canvas, view, colour) {
    const { context, width, height } = freshContext(canvas);
    this.context = context;
    this.width = width;
    this.height = height;
    this.view = view;
    this.colour = colour;
  }

  /**
   * @param {Clock} clock
   * @param {Lane[]} lanes
   * @param {Results | null} results
   */
  draw(clock, lanes, results) {
    const gaps = results?.gaps ?? [];
    this.#axis(clock);
    for (const gap of gaps) this.#missing(gap, "No data", true);
    if (!results?.finished) this.#missing([results?.analysedS ?? 0, this.view.duration], "Not analysed yet", false);
    for (const incident of results?.incidents ?? []) this.#incident(incident);
    let top = AXIS_HEIGHT + STRIP_HEIGHT;
    for (const lane of lanes) {
      this.#lane(lane, top, gaps);
      top += TITLE_HEIGHT + lane.height;
    }
  }

  /** @param {number} t */
  #x(t) {
    return this.view.shareAt(t) * this.width;
  }

  /**
   * @param {string} colour
   * @param {[number, number, number, number]} rectangle
   */
  #block(colour, rectangle, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour, globalAlpha: alpha }).fillRect(...rectangle);
    this.context.globalAlpha = 1;
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   * @returns The text's width.
   */
  #text(text, x, y, colour = this.colour("text-muted"), align = "left") {
    Object.assign(this.context, { fillStyle: colour, textAlign: align }).fillText(text, x, y);
    return this.context.measureText(text).width;
  }

  /**
   * The part of a stretch of time that is in view, in pixels, and never too thin to see.
   * @param {Span} span
   * @param {number} thinnest
   */
  #extent([start, end], thinnest) {
    if (end < this.view.from || start > this.view.to) return null;
    const left = Math.min(Math.max(this.#x(start), 0), this.width - thinnest);
    return { left, width: Math.max(Math.min(this.#x(end), this.width) - left, thinnest) };
  }

  /** @param {Clock} clock */
  #axis(clock) {
    const step = roundStep((this.view.span * TICK_SPACING_PX) / this.width);
    for (const { t, label } of clock.ticks(this.view.from, this.view.to, step)) {
      const x = Math.round(this.#x(t));
      this.#block(this.colour("border"), [x, 4, 1, this.height], 0.6);
      if (x + 5 + this.context.measureText(label).width < this.width) this.#text(label, x + 5, AXIS_HEIGHT / 2);
    }
  }

  /**
   * @param {Span} span
   * @param {string} label
   * @param {boolean} hatched
   */
  #missing(span, label, hatched) {
    const extent = this.#extent(span, 2);
    if (!extent) return;
    const { context, height } = this;
    const { left, width } = extent;
    this.#block(this.colour("text-muted"), [left, AXIS_HEIGHT, width, height], 0.12);
    if (hatched && width > 6) {
      context.save();
      context.clip(new Path2D(`M${left} ${AXIS_HEIGHT}h${width}V${height}H${left}z`));
      context.beginPath();
      for (let x = left - height; x < left + width; x += 9) {
        context.moveTo(x, height);
        context.lineTo(x + height, 0);
      }
      Object.assign(context, { strokeStyle: this.colour("text-muted"), globalAlpha: 0.22, lineWidth: 1 }).stroke();
      context.restore();
    }
    if (width > context.measureText(label).width + 12) {
      this.#text(label, left + width / 2, AXIS_HEIGHT + STRIP_HEIGHT / 2, undefined, "center");
    }
  }

  /** @param {Incident} incident */
  #incident({ start, end, title }) {
    const extent = this.#extent([start, end], 4);
    if (!extent) return;
    const { context } = this;
    const { left, width } = extent;
    const colour = this.colour("danger");
    this.#block(colour, [left, AXIS_HEIGHT + STRIP_HEIGHT - 2, width, this.height], 0.1);
    context.beginPath();
    context.roundRect(left, AXIS_HEIGHT + 2, width, STRIP_HEIGHT - 4, 4);
    context.fill();
    const [y, room] = [AXIS_HEIGHT + STRIP_HEIGHT / 2, context.measureText(title).width + 14];
    if (width > room) this.#text(title, left + 7, y, this.colour("surface"));
    else if (left - room > this.#markedTo) this.#text(title, left - 6, y, colour, "right");
    this.#markedTo = left + width;
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   * @param {Span[]} gaps
   */
  #lane(lane, top, gaps) {
    const bins = [...(lane.peaks ?? []), ...lane.curves.flatMap((curve) => curve.bins)];
    const most = bins.reduce((high, bin) => Math.max(high, lane.flow ? bin.sum : bin.max), lane.least ?? 0);
    const limit = most > 0 ? ceiling(most) : 1;
    const floor = top + TITLE_HEIGHT + (lane.flow ? lane.height / 2 : lane.height);
    const scale = (floor - top - TITLE_HEIGHT) / limit;
    this.#block(this.colour("border"), [0, top + TITLE_HEIGHT, this.width, 1], 0.6);
    this.#block(this.colour("border"), [0, floor, this.width, 1]);
    if (lane.flow) {
      for (const [i, curve] of lane.curves.entries()) this.#bars(curve, lane.step, floor, i ? scale : -scale);
    } else {
      this.#curves(lane, gaps, (value) => floor - value * scale);
    }
    this.#legend(lane, top + TITLE_HEIGHT / 2 + 1, limit);
  }

  /**
   * @param {Lane} lane
   * @param {number} y
   * @param {number} limit
   */
  #legend(lane, y, limit) {
    let x = 6 + this.#text(lane.title, 6, y, this.colour("text"));
    for (const { label, colour } of lane.curves.slice(lane.flow ? 0 : 1)) {
      this.#block(colour, [x + 12, y - 4, 8, 8]);
      x += 24 + this.#text(label, x + 24, y);
    }
    const per = lane.step < 60 ? `${lane.step} s` : `${lane.step / 60} min`;
    this.#text(lane.flow ? `bars of ${per}, 0 to ${limit}` : `0 to ${figure(limit)}`, this.width - 6, y, undefined, "right");
  }

  /**
   * @param {Curve} curve
   * @param {number} step
   * @param {number} floor
   * @param {number} scale
   */
  #bars({ bins, colour }, step, floor, scale) {
    const width = Math.max((step / this.view.span) * this.width - 1.5, 1);
    for (const { start, sum } of bins) this.#block(colour, [this.#x(start), floor, width, sum * scale]);
  }

  /**
   * @param {Lane} lane
   * @param {Span[]} gaps
   * @param {(value: number) => number} y
   */
  #curves({ curves, peaks }, gaps, y) {
    const { context } = this;
    /** @type {(run: Bin[], value: (bin: Bin) => number) => void} */
    const trace = (run, value) => {
      context.beginPath();
      context.moveTo(this.#x(run[0].t) - 0.5, y(value(run[0])));
      for (const bin of run) context.lineTo(this.#x(bin.t), y(value(bin)));
    };
    // The shade reaches each bin's highest value, so a short peak still shows when a pixel is a minute wide.
    for (const run of runs(peaks?.length ? peaks : curves[0].bins, gaps)) {
      trace(run, (bin) => bin.max);
      context.lineTo(this.#x(run[run.length - 1].t), y(0));
      context.lineTo(this.#x(run[0].t), y(0));
      Object.assign(context, { fillStyle: curves[0].colour, globalAlpha: 0.18 }).fill();
    }
    for (const { bins, colour } of curves) {
      for (const run of runs(bins, gaps)) {
        trace(run, (bin) => bin.sum / bin.rows);
        Object.assign(context, { strokeStyle: colour, globalAlpha: 1, lineWidth: 1.5 }).stroke();
      }
    }
    context.globalAlpha = 1;
  }
}
