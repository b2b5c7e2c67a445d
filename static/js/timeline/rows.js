/** Draws cameras as rows: people as height, crowd level as colour, incidents as marks, and no data as hatching. */

import { DAY_S } from "../review/clock.js";
import { crowdLevel } from "../review/lanes.js";
import { AXIS_HEIGHT, Painter } from "../review/painter.js";
import { cellsIn } from "./counts.js";

/** @import {Mark, Row} from "./counts.js" */

export const MARK_HEIGHT = 10;
const LEAST_TOP = 5;
const WHOLE_SHARE = 0.9;
const TICKS_FROM_S = 3 * DAY_S;
// Both are in the order of painting, so that the worst ends up on top.
const LEVELS = ["unknown", "quiet", "busy", "crowded"];
/** @type {Record<string, string>} */
const TONES = { notice: "info", warning: "warning-mark", critical: "danger-mark" };

/** @param {Mark} mark */
export function urgency({ severity, verdict }) {
  return verdict === "false_alarm" ? -1 : Object.keys(TONES).indexOf(severity) + (verdict ? 0 : 0.5);
}

export class Rows extends Painter {
  /**
   * @param {Row} row
   * @param {number} top
   * @param {number} height
   * @returns The highest count in view, which is the top of the row's scale.
   */
  counts(row, top, height) {
    const cells = cellsIn(row, [this.view.from, this.view.to]);
    const peak = cells.reduce((most, cell) => Math.max(most, cell.peak), -1);
    const scale = (height - MARK_HEIGHT - 4) / Math.max(peak, LEAST_TOP);
    for (const [from, to] of row.known) this.#missing([from, Math.min(to, Date.now() / 1000)], top, height);
    const floor = top + height - 1;
    const [whole, part] = [new Path2D(), new Path2D()];
    /** @type {Record<string, [Path2D, Path2D]>} */
    const bars = Object.fromEntries(LEVELS.map((level) => [level, [new Path2D(), new Path2D()]]));
    for (const { start, end, seconds, mean, peak, load } of cells) {
      const left = Math.round(this.x(start));
      const width = Math.max(Math.round(this.x(end)) - left, 1);
      (seconds >= WHOLE_SHARE * (end - start) ? whole : part).rect(left, top, width, height);
      const level = load === null ? "unknown" : crowdLevel(load);
      // Nobody at all is still a line, which a gap never has.
      for (const [i, count] of [peak, mean].entries()) {
        const high = Math.max(count * scale, 1.5);
        bars[level][i].rect(left, floor - high, width, high);
      }
    }
    this.block("surface", whole);
    this.block("surface", part, 0.35);
    for (const [level, [peaks, means]] of Object.entries(bars)) {
      this.block(`level-${level}`, peaks, 0.4);
      this.block(`level-${level}`, means);
    }
    this.block("border", [0, floor, this.width, 1]);
    return peak < 0 ? null : peak;
  }

  /**
   * @param {Row} row
   * @param {number} top
   * @param {number} height
   * @param {Record<string, string>} titles
   */
  incidents({ marks }, top, height, titles) {
    for (const mark of marks) if (mark.kind === "fault") this.#fault(mark, top, height, titles);
    for (const mark of marks.toSorted((a, b) => urgency(a) - urgency(b))) if (mark.kind !== "fault") this.#mark(mark, top);
  }

  /**
   * Keeps rows that have scrolled up from covering the axis.
   * @param {() => void} draw
   */
  underAxis(draw) {
    this.context.save();
    this.context.clip(new Path2D(`M0 ${AXIS_HEIGHT}H${this.width}V${this.height}H0z`));
    draw();
    this.context.restore();
  }

  /**
   * @param {[number, number]} span
   * @param {number} top
   * @param {number} height
   */
  #missing(span, top, height) {
    const extent = span[1] > span[0] && this.extent(span, 0);
    if (!extent) return;
    this.block("surface-sunken", [extent.left, top, extent.width, height], 0.7);
    this.hatch("text-muted", [extent.left, top, extent.width, height], 0.2);
  }

  /**
   * @param {Mark} mark
   * @param {number} top
   * @param {number} height
   * @param {Record<string, string>} titles
   */
  #fault({ start, end, variant, kind, verdict }, top, height, titles) {
    const extent = this.extent([start, end], 3);
    if (!extent) return;
    const { left, width } = extent;
    const colour = verdict === "false_alarm" ? "border-strong" : "fault";
    this.block(colour, [left, top, width, height], 0.2);
    this.block(colour, [left, top, width, 3]);
    const title = titles[variant || kind];
    if (width > this.widthOf(title) + 8) this.text(title, left + width / 2, top + height / 2 + 1, colour, "center");
  }

  /**
   * One that waits for a verdict is solid, a confirmed one is a ring, and a false alarm is a grey ring.
   * Over many days rings would hide the counts, so those that are judged shrink to ticks.
   * @param {Mark} mark
   * @param {number} top
   */
  #mark({ start, end, severity, verdict }, top) {
    const [from, to] = [Math.max(this.x(start), -MARK_HEIGHT), Math.min(this.x(end), this.width + MARK_HEIGHT)];
    const colour = verdict === "false_alarm" ? "border-strong" : TONES[severity];
    if (verdict && this.view.span > TICKS_FROM_S) return this.block(colour, [from - 1, top + 3, Math.max(to - from, 2), 5]);
    const width = Math.max(to - from, MARK_HEIGHT);
    const pill = (/** @type {number} */ inset) => {
      const path = new Path2D();
      path.roundRect((from + to - width) / 2 + inset, top + 2 + inset, width - 2 * inset, MARK_HEIGHT - 2 * inset, MARK_HEIGHT);
      return path;
    };
    this.block("surface", pill(-1));
    this.block(colour, pill(0));
    if (verdict) this.block("surface", pill(2));
  }
}
