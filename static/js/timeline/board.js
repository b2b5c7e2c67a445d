import { find } from "../dom.js";
import { Clock, DAY_S, elapsed } from "../review/clock.js";
import { crowdLevel } from "../review/lanes.js";
import { AXIS_HEIGHT } from "../review/painter.js";
import { Scrubber } from "../review/scrubber.js";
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
      click: (t, y) => click(t, this.setup.cameras[this.#indexAt(y)], this.#markUnder(t, y)),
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
   * A long one answers only along the top of its row, so that a click under it can still choose a moment.
   * @param {number} t
   * @param {number} y
   */
  #markUnder(t, y) {
    const atTop = (y - AXIS_HEIGHT + this.element.scrollTop) % this.#rowHeight <= MARK_HEIGHT + 4;
    return this.#marksAt(t, this.#indexAt(y)).find(({ start, end }) => atTop || end - start < this.view.span / 50);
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
      rows.push([cameras[index].name, `mean ${Math.round(cell.mean)}, peak ${Math.round(cell.peak)}${level}`]);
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
    const height = this.#rowHeight;
    const [first, last] = [this.#indexAt(AXIS_HEIGHT), this.#indexAt(painter.height)];
    const shown = names.slice(first, last + 1).map((name, i) => ({
      peak: find(".peak", HTMLElement, name),
      row: this.row(first + i),
      top: AXIS_HEIGHT + (first + i) * height - element.scrollTop,
    }));
    painter.underAxis(() => {
      for (const { peak, row, top } of shown) peak.textContent = painter.counts(row, top, height)?.toFixed(0) ?? "";
    });
    painter.axis(this.clock);
    painter.block("border", [0, AXIS_HEIGHT - 1, painter.width, 1]);
    painter.underAxis(() => {
      for (const { row, top } of shown) painter.incidents(row, top, height, this.setup.titles);
    });
    const chosen = selection && painter.extent(selection, 2);
    if (chosen) {
      painter.block("accent", [chosen.left, 0, chosen.width, painter.height], 0.16);
      painter.block("accent", [chosen.left, AXIS_HEIGHT - 3, chosen.width, 3]);
    }
    element.ariaBusy = String(shown.some(({ row }) => !row.arrived));
    find("#too-many", HTMLElement).hidden = shown.every(({ row }) => row.whole);
  }
}
