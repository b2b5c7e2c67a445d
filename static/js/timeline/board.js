import { find } from "../dom.js";
import { Clock, DAY_S, elapsed } from "../review/clock.js";
import { crowdLevel } from "../review/lanes.js";
import { AXIS_HEIGHT } from "../review/painter.js";
import { Scrubber } from "../review/scrubber.js";
import { figure } from "../review/series.js";
import { Viewport } from "../review/viewport.js";
import { Counts, cellsIn } from "./counts.js";
import { MARK_HEIGHT, Rows, urgency } from "./rows.js";

/** @import {BoardSetup, Camera, Span} from "../review/types.js" */
/** @import {Mark} from "./counts.js" */

const SHORTEST_S = 10;
const BOUNDS = /** @type {Span} */ ([40 * DAY_S, Date.UTC(2199, 0) / 1000]);
/** @type {Record<string, string>} */
const VERDICTS = { "": "to review", confirmed: "confirmed", false_alarm: "false alarm" };

/** Every camera on one time axis. The names scroll, and the canvas draws only the rows that are in sight. */
export class Board {
  /** @type {BoardSetup} */
  setup = JSON.parse(find("#board-setup", HTMLScriptElement).text);
  clock = new Clock(0, this.setup.timeZone);
  view = new Viewport(BOUNDS, [SHORTEST_S, this.setup.steps[this.setup.steps.length - 1][1]]);
  element = find("#board", HTMLElement);
  names = [...this.element.querySelectorAll("li")];
  /** @type {Span | null} */
  selection = null;

  /**
   * @param {object} on
   * @param {(t: number, camera?: Camera, mark?: Mark) => void} on.click
   * @param {(from: number, to: number) => void} [on.select]
   * @param {boolean} [on.fixed]
   */
  constructor({ click, ...options }) {
    const [from, to] = this.setup.span;
    this.view.show(from, to - from);
    this.scrubber = new Scrubber(this.view, {
      ...options,
      paint: () => this.#paint(),
      readout: (t, y) => this.#readout(t, this.#indexAt(y)),
      click: (t, y) => click(t, this.setup.cameras[this.#indexAt(y)], this.#marksAt(t, this.#indexAt(y))[0]),
    });
    this.counts = new Counts(this.setup, this.scrubber.redraw);
    this.element.addEventListener("scroll", this.scrubber.redraw);
    this.element.style.setProperty("--rows", String(this.names.length));
  }

  get #rowHeight() {
    return this.names[0].offsetHeight;
  }

  /** @param {number} index */
  row(index) {
    return this.counts.row(index, [this.view.from, this.view.to]);
  }

  /** @param {number} y */
  #indexAt(y) {
    return y < AXIS_HEIGHT ? -1 : Math.floor((y - AXIS_HEIGHT + this.element.scrollTop) / this.#rowHeight);
  }

  /**
   * The most urgent first.
   * @param {number} t
   * @param {number} index
   */
  #marksAt(t, index) {
    if (!this.names[index]) return [];
    const reach = (0.6 * MARK_HEIGHT * this.view.span) / this.scrubber.surface.clientWidth;
    const near = this.row(index).marks.filter(({ start, end }) => t >= start - reach && t <= end + reach);
    return near.sort((a, b) => urgency(b) - urgency(a));
  }

  /**
   * @param {number} t
   * @param {number} index
   */
  #readout(t, index) {
    const { cameras, titles } = this.setup;
    const rows = [[this.clock.moment(t), ""]];
    if (!cameras[index]) return rows;
    const row = this.row(index);
    const [cell] = cellsIn(row, [t, t]);
    if (cell) {
      const level = cell.load === null ? "" : `, ${crowdLevel(cell.load)}`;
      rows.push([cameras[index].name, `${figure(cell.mean)} people, peak ${Math.round(cell.peak)}${level}`]);
      const missingS = cell.end - cell.start - cell.seconds;
      if (missingS > 1) rows.push(["No data for", `${elapsed(missingS)} of ${elapsed(cell.end - cell.start)}`]);
    } else {
      rows.push([cameras[index].name, row.known.some(([from, to]) => t >= from && t <= to) ? "No data" : "…"]);
    }
    for (const { kind, variant, start, verdict } of this.#marksAt(t, index).slice(0, 3)) {
      const title = variant ? `${titles[kind]}: ${titles[variant].toLowerCase()}` : titles[kind];
      rows.push([title, `${this.clock.time(start)}, ${VERDICTS[verdict]}`]);
    }
    return rows;
  }

  #paint() {
    const { names, element, selection } = this;
    const painter = new Rows(this.scrubber.canvas, this.view);
    const [height, scrolled] = [this.#rowHeight, element.scrollTop];
    const last = Math.min(this.#indexAt(painter.height), names.length - 1);
    let whole = true;
    /** @type {Map<number, number | null>} */
    const peaks = new Map();
    for (let index = this.#indexAt(AXIS_HEIGHT); index <= last; index++) {
      const row = this.row(index);
      peaks.set(index, painter.draw(row, AXIS_HEIGHT + index * height - scrolled, height, this.setup.titles));
      whole &&= row.whole;
    }
    painter.clearAxis();
    painter.axis(this.clock);
    const chosen = selection && painter.extent(selection, 2);
    if (chosen) {
      painter.block("accent", [chosen.left, 0, chosen.width, painter.height], 0.16);
      painter.block("accent", [chosen.left, AXIS_HEIGHT - 3, chosen.width, 3]);
    }
    for (const [index, peak] of peaks) {
      find(".peak", HTMLElement, names[index]).textContent = peak === null ? "" : String(Math.round(peak));
    }
    element.ariaBusy = String(!whole);
  }
}
