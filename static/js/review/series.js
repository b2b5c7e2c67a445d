/** Turns the server's tables into as many points as the timeline has room for. */

/** @import {Span, Table} from "./types.js" */
/** @typedef {{t: number, start: number, rows: number, sum: number, max: number}} Bin */

/**
 * One column in bins of `step` seconds. Bins begin at multiples of the step, so they hold still while panning.
 * @param {Table[]} tables In order.
 * @param {string} name
 * @param {Span} within
 * @param {number} step
 */
export function binned(tables, name, [from, to], step) {
  /** @type {Bin[]} */
  const bins = [];
  for (const table of tables) {
    table[name]?.forEach((value, row) => {
      const t = table.t[row] ?? 0;
      const start = Math.floor(t / step + 1e-6) * step;
      if (value === null || start < from - 2 * step || start > to + step) return;
      const bin = bins.at(-1);
      if (bin?.start !== start) {
        bins.push({ t, start, rows: 1, sum: value, max: value });
        return;
      }
      bin.rows += 1;
      bin.t += (t - bin.t) / bin.rows;
      bin.sum += value;
      bin.max = Math.max(bin.max, value);
    });
  }
  return bins;
}

/**
 * Split bins at gaps, so that no curve is drawn across missing data.
 * @param {Bin[]} bins
 * @param {Span[]} gaps In order.
 */
export function runs(bins, gaps) {
  /** @type {Bin[][]} */
  const found = [];
  let passed = 0;
  for (const bin of bins) {
    const before = passed;
    while (passed < gaps.length && gaps[passed][0] < bin.t) passed += 1;
    if (passed > before || !found.length) found.push([]);
    found[found.length - 1].push(bin);
  }
  return found;
}

/**
 * @param {Bin[]} bins
 * @param {number} t
 * @param {number} reach
 */
export function nearest(bins, t, reach) {
  const close = bins.filter((bin) => Math.abs(bin.t - t) <= reach);
  return close.sort((a, b) => Math.abs(a.t - t) - Math.abs(b.t - t)).at(0);
}

/**
 * A round top for an axis.
 * @param {number} value
 */
export function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Number((unit * ([1, 2, 3, 4, 5, 6, 8].find((times) => times * unit >= value) ?? 10)).toPrecision(1));
}

/** @param {number} value */
export function figure(value) {
  return Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(value >= 10 ? 3 : 2)));
}
