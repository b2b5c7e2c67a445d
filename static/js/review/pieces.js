const RETRY_MS = 3000;

/**
 * Numbered pieces of results, each fetched when first asked for. A stale piece is served until its
 * replacement arrives, so nothing flickers.
 *
 * @template T
 */
export class Pieces {
  /** @type {Map<number, {value?: T, wanted: boolean, loading: boolean}>} */
  #held = new Map();

  /**
   * @param {(index: number) => string} urlOf
   * @param {() => void} onLoad
   * @param {number} limit How many to keep, the least recently used going first.
   */
  constructor(urlOf, onLoad, limit) {
    this.urlOf = urlOf;
    this.onLoad = onLoad;
    this.limit = limit;
  }

  /** @param {number} index */
  get(index) {
    const piece = this.#held.get(index) ?? { wanted: true, loading: false };
    this.#held.delete(index);
    this.#held.set(index, piece);
    if (this.#held.size > this.limit) this.#held.delete(this.#held.keys().next().value ?? index);
    if (piece.wanted && !piece.loading) this.#load(index, piece);
    return piece.value;
  }

  /** Have the pieces from `first` to `last` fetched again when next asked for. */
  expire(first = 0, last = Infinity) {
    for (const [index, piece] of this.#held) if (index >= first && index <= last) piece.wanted = true;
  }

  /**
   * @param {number} index
   * @param {{value?: T, wanted: boolean, loading: boolean}} piece
   */
  async #load(index, piece) {
    piece.wanted = false;
    piece.loading = true;
    try {
      const response = await fetch(this.urlOf(index));
      if (!response.ok) throw new Error(response.statusText);
      piece.value = await response.json();
    } catch {
      piece.wanted = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    piece.loading = false;
    this.onLoad();
  }
}
