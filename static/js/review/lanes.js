/** What each lane of the timeline holds. */

import { roundStep } from "./clock.js";
import { binned } from "./series.js";

/** @import {Bin} from "./series.js" */
/** @import {Results, Span, Table} from "./types.js" */

/**
 * @typedef {{label: string, colour: string, bins: Bin[]}} Curve
 * @typedef {object} Lane
 * @property {string} title
 * @property {number} height
 * @property {number} step Seconds in a bin.
 * @property {Curve[]} curves For a flow, in and then out.
 * @property {boolean} [flow]
 * @property {Bin[]} [peaks]
 * @property {number} [least] The lowest top of the axis, so that noise around zero stays flat.
 */

const SIGNALS = { speed: "Speed", kinetic_energy: "Kinetic energy", density: "Density", entropy: "Entropy" };
const ZONE_COLOURS = ["chart-3", "chart-5", "chart-2", "chart-4"];
const FLOW_COLOURS = { in: "chart-4", out: "chart-2" };
const CURVE_STEP_PX = 2;
const BAR_STEP_PX = 7;

/**
 * @param {object} source
 * @param {Results | null} source.results
 * @param {Table[]} source.tables
 * @param {number} source.rowS The time between the tables' rows.
 * @param {Span} source.within
 * @param {number} source.width In pixels.
 * @param {Set<string>} source.chosen
 * @param {(name: string) => string} source.colour
 * @returns {Lane[]}
 */
export function buildLanes({ results, tables, rowS, within, width, chosen, colour }) {
  const stepOf = (/** @type {number} */ pixels) => roundStep(Math.max(rowS, ((within[1] - within[0]) * pixels) / width));
  const [step, barStep] = [stepOf(CURVE_STEP_PX), Math.max(1, stepOf(BAR_STEP_PX))];
  /** @type {(label: string, column: string, colour: string, seconds?: number) => Curve} */
  const curve = (label, column, colour, seconds = step) => ({
    label,
    colour,
    bins: binned(tables, column, within, seconds),
  });
  const zones = (results?.zones ?? []).map((zone, i) => curve(zone.name, `zone:${zone.id}`, colour(ZONE_COLOURS[i % ZONE_COLOURS.length])));
  const people = {
    title: "People",
    height: 76,
    step,
    least: 4,
    curves: [curve("People", "count", colour("chart-1")), ...zones],
    peaks: binned(tables, "peak", within, step),
  };
  const flows = (chosen.has("flow") ? (results?.lines ?? []) : []).map((line) => ({
    title: line.name,
    height: 44,
    step: barStep,
    least: 1,
    flow: true,
    curves: Object.entries(FLOW_COLOURS).map(([way, name]) => curve(way, `${way}:${line.id}`, colour(name), barStep)),
  }));
  const signals = Object.entries(SIGNALS)
    .filter(([column]) => chosen.has(column))
    .map(([column, title]) => ({ title, height: 44, step, curves: [curve(title, column, colour("text-muted"))] }));
  return [people, ...flows, ...signals];
}
