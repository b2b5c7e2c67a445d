/** Draws a recording's timeline: a time axis, a strip of incidents, the lanes, and where data is missing. */

import { AXIS_HEIGHT, Painter } from "./painter.js";
import { ceiling, figure, runs } from "./series.js";

/** @import {Clock} from "./clock.js" */
/** @import {Curve, Lane} from "./lanes.js" */
/** @import {Bin} from "./series.js" */
/** @import {Incident, Results, Span} from "./types.js" */

const STRIP_HEIGHT = 24;
const TITLE_HEIGHT = 20;
/** @type {Record<string, string>} */
const MARK_COLOURS = { warning: "warning-mark", danger: "danger-mark" };

/** @param {Lane[]} lanes */
export function chartHeight(lanes) {
  return lanes.reduce((sum, lane) => sum + TITLE_HEIGHT + lane.height, AXIS_HEIGHT + STRIP_HEIGHT + 4);
}

export class Chart extends Painter {
  /** Where the last incident's mark ends, so that the next one's title does not run over it. */
  #markedTo = 0;

  /**
   * @param {Clock} clock
   * @param {Lane[]} lanes
   * @param {Results | null} results
   */
  draw(clock, lanes, results) {
    const gaps = results?.gaps ?? [];
    this.axis(clock);
    for (const gap of gaps) this.#missing(gap, "No data", true);
    if (!results?.finished) this.#missing([results?.analysedS ?? 0, this.view.last], "Not analysed yet", false);
    for (const incident of results?.incidents ?? []) this.#incident(incident);
    let top = AXIS_HEIGHT + STRIP_HEIGHT;
    for (const lane of lanes) {
      this.#lane(lane, top, gaps);
      top += TITLE_HEIGHT + lane.height;
    }
  }

  /**
   * @param {Span} span
   * @param {string} label
   * @param {boolean} hatched
   */
  #missing(span, label, hatched) {
    const extent = this.extent(span, 2);
    if (!extent) return;
    const { left, width } = extent;
    this.block("text-muted", [left, AXIS_HEIGHT, width, this.height], 0.12);
    if (hatched && width > 6) this.hatch("text-muted", [left, AXIS_HEIGHT, width, this.height]);
    if (width > this.widthOf(label) + 12) {
      this.text(label, left + width / 2, AXIS_HEIGHT + STRIP_HEIGHT / 2, undefined, "center");
    }
  }

  /** @param {Incident} incident */
  #incident({ start, end, title, tone }) {
    const extent = this.extent([start, end], 4);
    if (!extent) return;
    const { left, width } = extent;
    const [mark, colour] = [new Path2D(), MARK_COLOURS[tone] ?? tone];
    mark.roundRect(left, AXIS_HEIGHT + 2, width, STRIP_HEIGHT - 4, 4);
    this.block(colour, [left, AXIS_HEIGHT + STRIP_HEIGHT - 2, width, this.height], 0.07);
    this.block(colour, mark);
    const [y, room] = [AXIS_HEIGHT + STRIP_HEIGHT / 2, this.widthOf(title) + 14];
    if (width > room) this.text(title, left + 7, y, "surface");
    else if (left - room > this.#markedTo) this.text(title, left - 6, y, tone, "right");
    this.#markedTo = Math.max(this.#markedTo, left + width);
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
    this.block("border", [0, top + TITLE_HEIGHT, this.width, 1], 0.6);
    this.block("border", [0, floor, this.width, 1]);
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
    let x = 6 + this.text(lane.title, 6, y, "text");
    for (const { label, colour } of lane.curves.filter((curve) => curve.label !== lane.title)) {
      this.block(colour, [x + 12, y - 4, 8, 8]);
      x += 24 + this.text(label, x + 24, y);
    }
    const per = lane.step < 60 ? `${lane.step} s` : `${lane.step / 60} min`;
    this.text(lane.flow ? `bars of ${per}, 0 to ${limit}` : `0 to ${figure(limit)}`, this.width - 6, y, undefined, "right");
  }

  /**
   * @param {Curve} curve
   * @param {number} step
   * @param {number} floor
   * @param {number} scale
   */
  #bars({ bins, colour }, step, floor, scale) {
    const width = Math.max((step / this.view.span) * this.width - 1.5, 1);
    const bars = new Path2D();
    for (const { start, sum } of bins) bars.rect(this.x(start), floor, width, sum * scale);
    this.block(colour, bars);
  }

  /**
   * @param {Lane} lane
   * @param {Span[]} gaps
   * @param {(value: number) => number} y
   */
  #curves({ curves, peaks }, gaps, y) {
    /** @type {(run: Bin[], value: (bin: Bin) => number) => Path2D} */
    const trace = (run, value) => {
      const path = new Path2D();
      path.moveTo(this.x(run[0].t) - 0.5, y(value(run[0])));
      for (const bin of run) path.lineTo(this.x(bin.t), y(value(bin)));
      return path;
    };
    // The shade reaches each bin's highest value, so a short peak still shows when a pixel is a minute wide.
    for (const run of runs(peaks?.length ? peaks : curves[0].bins, gaps)) {
      const shade = trace(run, (bin) => bin.max);
      shade.lineTo(this.x(run[run.length - 1].t), y(0));
      shade.lineTo(this.x(run[0].t), y(0));
      this.block(curves[0].colour, shade, 0.18);
    }
    for (const { bins, colour } of curves) {
      Object.assign(this.context, { strokeStyle: this.colour(colour), lineWidth: 1.5 });
      for (const run of runs(bins, gaps)) this.context.stroke(trace(run, (bin) => bin.sum / bin.rows));
    }
  }
}
