import { iso } from "./clock.js";
import { Pieces } from "./pieces.js";

/**
 * @typedef {{id: number, starts_at: string, duration_s: number, video: string | null, url: string}} Recording
 * @typedef {Recording & {start: number}} Placed `start` is in seconds since 1970.
 */

const PIECE_S = 3600;
const AHEAD_S = 60;
const KEPT_PIECES = 8;

/** One camera's recordings, end to end on the clock. They are looked up an hour at a time. */
export class Reel {
  /** @type {Pieces<{recordings: Recording[], resumes_at: string | null}>} */
  #hours;

  /**
   * @param {number} camera
   * @param {() => void} onLoad
   */
  constructor(camera, onLoad) {
    const urlOf = (/** @type {number} */ index) =>
      `/api/timeline/footage/?camera=${camera}&since=${iso(index * PIECE_S)}&until=${iso((index + 1) * PIECE_S)}`;
    this.#hours = new Pieces(urlOf, onLoad, KEPT_PIECES);
  }

  /**
   * Null until it is known. Where recordings overlap, the newest is taken unless `preferred` is among them.
   * @param {number} t
   * @param {number | null} [preferred]
   * @returns {{recording: Placed | undefined, resumes: number} | null}
   */
  at(t, preferred) {
    const hour = this.#hours.get(Math.floor(t / PIECE_S));
    this.#hours.get(Math.floor((t + AHEAD_S) / PIECE_S));
    if (!hour) return null;
    const placed = hour.recordings.map((recording) => ({ ...recording, start: Date.parse(recording.starts_at) / 1000 }));
    const here = placed.filter(({ start, duration_s }) => t >= start && t < start + duration_s).sort((a, b) => b.id - a.id);
    const later = hour.resumes_at ? Date.parse(hour.resumes_at) / 1000 : Infinity;
    return {
      recording: here.find(({ id }) => id === preferred) ?? here[0],
      resumes: placed.find(({ start }) => start > t)?.start ?? later,
    };
  }

  refresh() {
    this.#hours.expire();
  }
}
