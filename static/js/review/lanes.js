/** What each lane of a recording's timeline holds. */

import { roundStep } from "./clock.js";
import { binned } from "./series.js";

/** @import {Bin} from "./series.js" */
/** @import {Results, Span, Table} from "./types.js" */

/**
 * @typedef {{label: string, colour: string, bins: Bin[], level?: (value: number) => string}} Curve `level` names a value.
 * @typedef {object} Lane
 * @property {string} title
 * @property {number} height
 * @property {number} step Seconds in a bin.
 * @property {Curve[]} curves For a flow, in and then out.
 * @property {boolean} [flow]
 * @property {Bin[]} [peaks]
 * @property {number} [least] The lowest top of the axis, so that noise around zero stays flat.
 */

const SIGNALS = [
  { column: "fight", title: "Fight confidence", colour: "danger", least: 1 },
  { column: "dispersal", title: "Dispersal score", colour: "chart-2", least: 1 },
  { column: "load", title: "Crowd level", colour: "chart-3", least: 1, level: crowdLevel },
  { column: "speed", title: "Speed" },
  { column: "kinetic_energy", title: "Kinetic energy" },
  { column: "density", title: "Density" },
  { column: "entropy", title: "Entropy" },
];
const ZONE_COLOURS = ["chart-3", "chart-5", "chart-2", "chart-4"];
const CURVE_STEP_PX = 2;
const BAR_STEP_PX = 7;

/** @param {number} load */
export function crowdLevel(load) {
  return load < 0.5 ? "quiet" : load < 1 ? "busy" : "crowded";
}

/**
 * @param {object} source
 * @param {Results | null} source.results
 * @param {Table[]} source.tables
 * @param {number} source.rowS The time between the tables' rows.
 * @param {Span} source.within
 * @param {number} source.width In pixels.
 * @param {Set<string>} source.chosen
 * @returns {Lane[]}
 */
export function buildLanes({ results, tables, rowS, within, width, chosen }) {
  const stepOf = (/** @type {number} */ pixels) => roundStep(Math.max(rowS, ((within[1] - within[0]) * pixels) / width));
  const [step, barStep] = [stepOf(CURVE_STEP_PX), Math.max(1, stepOf(BAR_STEP_PX))];
  const has = (/** @type {string} */ column) => results?.columns.includes(column);
  /** @type {(label: string, column: string, colour: string, seconds?: number) => Curve} */
  const curve = (label, column, colour, seconds = step) => ({
    label,
    colour,
    bins: binned(tables, column, within, seconds),
  });
  const ofZones = (/** @type {string} */ kind) =>
    (results?.zones ?? []).flatMap(({ id, name }, i) =>
      has(`${kind}:${id}`) ? { id, ...curve(name, `${kind}:${id}`, ZONE_COLOURS[i % ZONE_COLOURS.length]) } : [],
    );
  /** @type {(zone: number) => (perM2: number) => string} */
  const fruin = (zone) => (perM2) => `a m², Fruin ${"ABCDEF"[results?.fruin[zone].filter((top) => perM2 > top).length ?? 0]}`;
  const people = {
    title: "People",
    height: 76,
    step,
    least: 4,
    curves: [curve("People", "count", "chart-1"), ...ofZones("zone")],
    peaks: binned(tables, "peak", within, step),
  };
  const densities = {
    title: "People a square metre",
    height: 44,
    step,
    least: 1,
    curves: chosen.has("per_m2") ? ofZones("per_m2").map((each) => ({ ...each, level: fruin(each.id) })) : [],
  };
  const flows = (chosen.has("flow") ? (results?.flows ?? []) : []).map(({ name, columns }) => ({
    title: name,
    height: 44,
    step: barStep,
    least: 1,
    flow: true,
    curves: [curve("in", columns[0], "chart-4", barStep), curve("out", columns[1], "chart-2", barStep)],
  }));
  const signals = SIGNALS.filter(({ column }) => chosen.has(column) && has(column)).map(
    ({ column, title, least, level, colour = "text-muted" }) => ({
      title,
      least,
      height: 36,
      step,
      curves: [{ ...curve(title, column, colour), level }],
    }),
  );
  return [people, densities, ...signals, ...flows].filter(({ curves }) => curves.length);
}
