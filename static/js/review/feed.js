import { Clock } from "./clock.js";
import { Pieces } from "./pieces.js";

/** @import {Sample, Span, Status, Table} from "./types.js" */

const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 10000;
const SAMPLE_S = 0.2;
const KEPT_PIECES = 32;

/** Everything that the page knows about a recording, kept up to date. It sends "status" and "data" events. */
export class Feed extends EventTarget {
  /** @type {Pieces<{samples: Sample[]}>} */
  #overlays;
  /** @type {Pieces<Table>[]} */
  #tiles;
  #timer = 0;

  /**
   * @param {string} url
   * @param {Status} status
   */
  constructor(url, status) {
    super();
    this.url = url;
    this.status = status;
    this.clock = new Clock(status.startsAt, status.timeZone);
    this.#overlays = this.#pieces("overlay");
    this.#tiles = status.tileS.map((_, level) => this.#pieces(`timeline/${level}`));
    this.#wait();
    document.addEventListener("visibilitychange", () => this.poll());
  }

  /**
   * @template T
   * @param {string} path
   * @returns {Pieces<T>}
   */
  #pieces(path) {
    const urlOf = (/** @type {number} */ index) => `${this.status.results?.url}${path}/${index}/`;
    return new Pieces(urlOf, () => this.dispatchEvent(new Event("data")), KEPT_PIECES);
  }

  #wait() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.poll(), this.status.busy ? BUSY_POLL_MS : IDLE_POLL_MS);
  }

  async poll() {
    if (document.hidden) return;
    const response = await fetch(this.url).catch(() => null);
    // The login has expired or the recording is gone, and the server's own page says which.
    if (response?.redirected || response?.status === 404) location.reload();
    else if (response?.ok) this.#take(await response.json());
    this.#wait();
  }

  /** @param {Status} status */
  #take(status) {
    const [before, now] = [this.status.results, status.results];
    this.status = status;
    this.clock = new Clock(status.startsAt, status.timeZone);
    const same = before && now && before.version === now.version;
    if (!same || before.interpretedS !== now.interpretedS) {
      const [from, to] = same ? [before.interpretedS, now.interpretedS] : [0, Infinity];
      this.#overlays.expire(Math.floor(from / status.chunkS), to / status.chunkS);
      for (const [level, tileS] of status.tileS.entries()) {
        this.#tiles[level].expire(Math.floor(from / tileS), to / tileS);
      }
    }
    this.dispatchEvent(new Event("status"));
  }

  /**
   * @template T
   * @param {Pieces<T>} pieces
   * @param {number} length Of a piece, in seconds.
   * @param {Span} span
   */
  #covering(pieces, length, [from, to]) {
    const end = Math.min(to, this.status.results?.analysedS ?? 0);
    const found = [];
    for (let index = Math.max(0, Math.floor(from / length)); index * length < end; index++) {
      found.push(pieces.get(index));
    }
    return found;
  }

  /**
   * The samples near a time: enough behind it for trails, and ahead of it to play on without waiting.
   * @param {number} t
   */
  samplesAround(t) {
    const { chunkS } = this.status;
    const chunks = this.#covering(this.#overlays, chunkS, [t - chunkS / 2, t + chunkS]);
    // Samples beyond a chunk that is still on its way would be joined to those before it.
    const hole = chunks.findIndex((chunk, i) => !chunk && chunks[i - 1]);
    return chunks.slice(0, hole < 0 ? undefined : hole).flatMap((chunk) => chunk?.samples ?? []);
  }

  /** A row for each chunk of the whole recording, as far as they have arrived. */
  chunkRows() {
    return this.#covering(this.#tiles[1], this.status.tileS[1], [0, Infinity]).filter((table) => table !== undefined);
  }

  /**
   * Every sample for a short stretch; for a long one, or until those arrive, a row for each chunk.
   * @param {Span} span
   */
  tables(span) {
    const { tileS, chunkS, duration } = this.status;
    const level = (/** @type {number} */ i) => this.#covering(this.#tiles[i], tileS[i], span);
    const samples = span[1] - span[0] <= 2 * tileS[0] ? level(0) : null;
    const fine = samples && (duration <= 2 * tileS[0] || samples.every(Boolean));
    return { tables: (fine ? samples : level(1)).filter((table) => table !== undefined), rowS: fine ? SAMPLE_S : chunkS };
  }
}
