import { iso } from "../review/clock.js";
import { Pieces } from "../review/pieces.js";

/** @import {BoardSetup, Span} from "../review/types.js" */

/**
 * @typedef {Record<"start" | "end" | "seconds" | "mean" | "peak", number[]> & {load: (number | null)[]}} Cells
 * @typedef {{id: number, kind: string, variant: string, severity: string, verdict: string, start: number, end: number}} Mark
 * @typedef {{id: number, cells: Cells, incidents: Mark[]}} Stretch
 * @typedef {{all_incidents: boolean, cameras: Stretch[]}} Tile
 * @typedef {{known: Span[], cells: Cells[], marks: Mark[], arrived: boolean, whole: boolean}} Row
 * `known` is where the server has answered, and `whole` is false if it had too many incidents to give.
 */

const GROUP = 50;
const KEPT_TILES = 12;
const REFRESH_MS = 15000;

/** The cameras' counts and incidents, fetched in tiles: half of a step's longest span, for a group of cameras. */
export class Counts {
  /** @type {Map<string, Pieces<Tile>>} */
  #tiles = new Map();
  /** What each group last had in full, which stands in until the tiles of a new view arrive. */
  /** @type {Map<number, {span: Span, tile?: Tile}[]>} */
  #shown = new Map();

  /**
   * @param {BoardSetup} setup
   * @param {() => void} onLoad
   */
  constructor(setup, onLoad) {
    this.setup = setup;
    this.onLoad = onLoad;
    setInterval(() => document.hidden || this.refresh(), REFRESH_MS);
  }

  refresh() {
    for (const pieces of this.#tiles.values()) pieces.expire();
    this.onLoad();
  }

  /**
   * @param {number} index The camera's place in the list.
   * @param {Span} span
   * @returns {Row}
   */
  row(index, [from, to]) {
    const { steps, cameras } = this.setup;
    const group = Math.floor(index / GROUP);
    const length = (steps.find(([, longest]) => to - from <= longest + 0.01) ?? steps[steps.length - 1])[1] / 2;
    const wanted = [];
    for (let n = Math.floor(from / length); n * length < to; n++) {
      wanted.push({ span: /** @type {Span} */ ([n * length, (n + 1) * length]), tile: this.#pieces(group, length).get(n) });
    }
    const arrived = wanted.every(({ tile }) => tile);
    if (arrived || !this.#shown.has(group)) this.#shown.set(group, wanted);
    const held = this.#shown.get(group)?.filter(({ tile }) => tile) ?? [];
    const stretches = held.flatMap(({ tile }) => tile?.cameras.find(({ id }) => id === cameras[index].id) ?? []);
    const marks = new Map(stretches.flatMap(({ incidents }) => incidents.map((mark) => [mark.id, mark])));
    return {
      known: held.map(({ span }) => span),
      cells: stretches.map(({ cells }) => cells),
      marks: [...marks.values()].filter(({ start, end }) => end >= from && start <= to),
      arrived,
      whole: held.every(({ tile }) => tile?.all_incidents),
    };
  }

  /**
   * @param {number} group
   * @param {number} length
   */
  #pieces(group, length) {
    const urlOf = (/** @type {number} */ n) => {
      const cameras = this.setup.cameras.slice(group * GROUP, (group + 1) * GROUP).map(({ id }) => `&camera=${id}`);
      return `${this.setup.url}?since=${iso(n * length)}&until=${iso((n + 1) * length)}${cameras.join("")}`;
    };
    const pieces = this.#tiles.get(`${group} ${length}`) ?? new Pieces(urlOf, this.onLoad, KEPT_TILES);
    this.#tiles.set(`${group} ${length}`, pieces);
    return pieces;
  }
}

/**
 * The cells that overlap a span, one by one.
 * @param {Row} row
 * @param {Span} span
 */
export function cellsIn({ cells }, [from, to]) {
  return cells.flatMap(({ start, end, seconds, mean, peak, load }) =>
    start.flatMap((t, i) =>
      end[i] > from && t < to ? { start: t, end: end[i], seconds: seconds[i], mean: mean[i], peak: peak[i], load: load[i] } : [],
    ),
  );
}
