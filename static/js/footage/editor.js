/** The state of the line and zone editor, and every change to it. The server checks the shapes on saving. */

import { centre, distance, distanceToEdge, edges, encloses, GROUND, KINDS, moved, toPixels } from "./geometry.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Size} Size */
/** @typedef {import("./geometry.js").Kind} Kind */
/** @typedef {import("./geometry.js").Scene} Scene */
/** @typedef {{kind: Kind, index: number, point?: number, edge?: number}} Spot A shape, or a part of it. */

export const WORDS = { lines: "Line", zones: "Zone", ignored_areas: "Ignored area", ground: GROUND };
/** @type {Partial<Record<Kind, number>>} The others may have any number from three. */
export const FIXED_POINTS = { lines: 2, ground: 4 };
export const REACH = 11; // Pixels.

export class Editor {
  /** @type {Kind | null} */
  tool = null;
  /** @type {Point[]} The points so far of the shape being drawn. */
  draft = [];
  /** @type {Spot | null} */
  selected = null;
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];

  /** @param {Scene} scene */
  constructor({ lines, zones, ignored_areas, ground }) {
    /** @type {Scene} */
    this.scene = { lines, zones, ignored_areas, ground };
    this.saved = this.settled = JSON.stringify(this.scene);
  }

  get shape() {
    return this.selected && this.scene[this.selected.kind][this.selected.index];
  }

  get changed() {
    return JSON.stringify(this.scene) !== this.saved;
  }

  /** @returns {Spot[]} */
  get spots() {
    return KINDS.flatMap((kind) => this.scene[kind].map((_, index) => ({ kind, index })));
  }

  /** Makes all that changed since the last call one step to undo. */
  settle() {
    const now = JSON.stringify(this.scene);
    if (now === this.settled) return;
    this.past.push(this.settled);
    [this.settled, this.future] = [now, []];
  }

  /** @param {boolean} [redo] */
  undo(redo = false) {
    this.settle();
    const [from, to] = redo ? [this.future, this.past] : [this.past, this.future];
    const state = from.pop();
    if (!state) return;
    to.push(this.settled);
    [this.settled, this.scene, this.selected] = [state, JSON.parse(state), null];
  }

  /** @param {Kind | null} tool */
  choose(tool) {
    [this.tool, this.draft, this.selected] = [tool, [], null];
  }

  /**
   * Adds a point to the draft. A line or a rectangle ends when it has enough; an area on its first or last point again.
   * @param {Point} share
   * @param {Size} size
   */
  place(share, size) {
    const [point, ...placed] = toPixels([share, ...this.draft], size);
    const [onFirst, onLast] = [placed[0], placed.at(-1)].map((end) => end && distance(end, point) < REACH);
    if (!onFirst && !onLast) this.draft.push(share);
    if ((this.tool && FIXED_POINTS[this.tool]) || onFirst || onLast) this.finish();
  }

  finish() {
    const { tool: kind, draft: points } = this;
    if (!kind || points.length < (FIXED_POINTS[kind] ?? 3)) return;
    const shapes = this.scene[kind];
    let number = 1;
    while (shapes.some(({ name }) => name.toLowerCase() === `${WORDS[kind]} ${number}`.toLowerCase())) number++;
    if (kind === "ground") shapes[0] = { name: GROUND, points };
    else shapes.push({ name: `${WORDS[kind]} ${number}`, points });
    this.choose(null);
    this.selected = { kind, index: shapes.length - 1 };
  }

  /** Finishes the draft or, for those who use no pointer, puts a shape in the middle. */
  confirm() {
    if (!this.tool) return;
    /** @type {Point[]} */
    const readyMade = this.tool === "lines" ? [[0.5, 0.25], [0.5, 0.75]] : [[0.35, 0.35], [0.65, 0.35], [0.65, 0.65], [0.35, 0.65]];
    if (!this.draft.length) this.draft = readyMade;
    this.finish();
  }

  /**
   * What a press here takes hold of: a point, else the middle of the selected area's edge, else a shape.
   * @param {Point} share
   * @param {Size} size
   * @returns {Spot | null}
   */
  spotAt(share, size) {
    const [at] = toPixels([share], size);
    const near = (/** @type {Point} */ point) => distance(point, at) < REACH;
    const shapes = this.spots.map((spot) => {
      const shape = this.scene[spot.kind][spot.index];
      return { spot, points: toPixels(shape.points, size), selected: shape === this.shape };
    });
    for (const { spot, points, selected } of [...shapes.filter((shape) => shape.selected), ...shapes]) {
      if (points.some(near)) return { ...spot, point: points.findIndex(near) };
      const edge = edges(points).map(centre).findIndex(near);
      if (selected && !FIXED_POINTS[spot.kind] && edge >= 0) return { ...spot, edge };
    }
    const onOutline = shapes.find(({ points }) => edges(points).some((edge) => distanceToEdge(at, edge) < REACH));
    return (onOutline ?? shapes.findLast(({ points }) => encloses(points, at)))?.spot ?? null;
  }

  /** @param {number} [edge] */
  addPoint(edge = this.selected?.point ?? 0) {
    const { shape, selected } = this;
    if (!shape || !selected || FIXED_POINTS[selected.kind]) return;
    shape.points.splice(edge + 1, 0, centre(edges(shape.points)[edge]));
    this.selected = { kind: selected.kind, index: selected.index, point: edge + 1 };
  }

  /**
   * Moves the selected point, or the whole shape.
   * @param {Point} step in shares
   * @param {Point[]} [from] the shape's points when the drag began
   */
  move(step, from = this.shape?.points) {
    const point = this.selected?.point;
    if (!this.shape || !from) return;
    this.shape.points = point === undefined ? moved(from, step) : from.with(point, moved([from[point]], step)[0]);
  }

  flip() {
    if (this.selected?.kind === "lines") this.shape?.points.reverse();
  }

  /** Removes the draft's last point, or the selected point, or the shape if it cannot spare one. */
  remove() {
    const { shape, selected } = this;
    if (this.draft.pop() || !shape || !selected) return;
    const { kind, index, point } = selected;
    const spared = point !== undefined && !FIXED_POINTS[kind] && shape.points.length > 3;
    if (spared) shape.points.splice(point, 1);
    else this.scene[kind].splice(index, 1);
    this.selected = spared ? { kind, index } : null;
  }

  nextShape() {
    const { spots, shape } = this;
    const at = spots.findIndex(({ kind, index }) => this.scene[kind][index] === shape);
    this.choose(null);
    this.selected = spots[(at + 1) % spots.length] ?? null;
  }

  /** Goes through the shape's points, and then back to the whole shape. */
  nextPoint() {
    if (!this.selected || !this.shape) return;
    const next = (this.selected.point ?? -1) + 1;
    this.selected.point = next < this.shape.points.length ? next : undefined;
  }
}
