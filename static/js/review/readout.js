import { figure, nearest } from "./series.js";

/** @import {Lane} from "./lanes.js" */
/** @import {Results} from "./types.js" */

/**
 * What the timeline holds at one time, as rows of a name and a value.
 * @param {Lane[]} lanes
 * @param {Results | null} results
 * @param {number} t
 * @returns {string[][]}
 */
export function readout(lanes, results, t) {
  if (!results || (!results.finished && t > results.analysedS)) return [["Not analysed yet", ""]];
  const rows = results.incidents.filter(({ start, end }) => t >= start && t <= end).map(({ title }) => [title, ""]);
  if (results.gaps.some(([start, end]) => t >= start && t < end)) return [...rows, ["No data", ""]];
  for (const { flow, curves, title, step } of lanes) {
    if (flow) {
      const sums = curves.map(({ bins }) => bins.find(({ start }) => t >= start && t < start + step)?.sum);
      if (sums[0] !== undefined) rows.push([title, `${sums[0]} in, ${sums[1]} out`]);
      continue;
    }
    for (const { label, bins, level } of curves) {
      const bin = nearest(bins, t, Math.max(step, 1));
      if (bin) rows.push([label, `${figure(bin.sum / bin.rows)} ${level?.(bin.sum / bin.rows) ?? ""}`.trim()]);
    }
  }
  return rows;
}
