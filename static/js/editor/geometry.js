/** Boxes and points in pixels of the frame, with no drawing. A point is treated as a box with no size. */

import { clamp } from "../footage/geometry.js";

/** @import {Point, Size} from "../footage/geometry.js" */
/** @typedef {number[]} Shape `[x1, y1, x2, y2]`, or `[x, y]`. */
/** @typedef {[number, number]} Grip For each axis, the side that is held: -1, 1, or 0 for neither. */

/** @type {(shape: Shape) => Shape} */
export const bounds = (shape) => (shape.length === 2 ? [...shape, ...shape] : shape);

/** @type {(box: Shape) => Point} */
export const sides = ([x1, y1, x2 = x1, y2 = y1]) => [x2 - x1, y2 - y1];

/** @type {(shape: Shape) => Point} */
export const middle = ([x1, y1, x2 = x1, y2 = y1]) => [(x1 + x2) / 2, (y1 + y2) / 2];

/** @type {(shape: Shape) => number} */
export const area = ([x1, y1, x2 = x1, y2 = y1]) => (x2 - x1) * (y2 - y1);

/** @type {(a: Point, b: Point) => Shape} */
export const between = ([ax, ay], [bx, by]) => [Math.min(ax, bx), Math.min(ay, by), Math.max(ax, bx), Math.max(ay, by)];

/** @type {(shape: Shape, step: Point) => Shape} */
export const shifted = (shape, step) => shape.map((value, index) => value + step[index % 2]);

/** @type {(shape: Shape, size: Size) => Shape} */
export const clipped = (shape, { width, height }) =>
  shape.map((value, index) => clamp(value, 0, index % 2 ? height : width));

/** @type {(shape: Shape) => Shape} Without the noise of floating point, as the server stores it. */
export const tidy = (shape) => shape.map((value) => Math.round(value * 100) / 100);

/** @type {(a: Shape | null, b: Shape | null) => boolean} */
export const same = (a, b) => a === b || (!!a && !!b && a.every((value, index) => Math.abs(value - b[index]) < 0.02));

/** @type {(shapes: Shape[]) => Shape} */
export const hull = (shapes) =>
  shapes
    .map(bounds)
    .reduce((a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])]);

/** @type {(shape: Shape, point: Point, margin?: number) => boolean} */
export const holds = ([x1, y1, x2 = x1, y2 = y1], [x, y], margin = 0) =>
  x >= x1 - margin && x <= x2 + margin && y >= y1 - margin && y <= y2 + margin;

/** @type {(a: Shape, b: Shape) => number} */
export function iou(a, b) {
  const [wide, high] = [Math.min(a[2], b[2]) - Math.max(a[0], b[0]), Math.min(a[3], b[3]) - Math.max(a[1], b[1])];
  return wide > 0 && high > 0 ? (wide * high) / (area(a) + area(b) - wide * high) : 0;
}

/**
 * As much of a step as keeps a shape inside the frame.
 * @type {(shape: Shape, step: Point, size: Size) => Point}
 */
export const stepWithin = ([x1, y1, x2 = x1, y2 = y1], [dx, dy], { width, height }) => [
  clamp(dx, -x1, width - x2),
  clamp(dy, -y1, height - y2),
];

/**
 * The box with its held sides moved. A side pulled past the opposite one becomes that one.
 * @type {(box: Shape, grip: Grip, step: Point) => Shape}
 */
export const stretched = ([x1, y1, x2, y2], [gx, gy], [dx, dy]) =>
  between([gx < 0 ? x1 + dx : x1, gy < 0 ? y1 + dy : y1], [gx > 0 ? x2 + dx : x2, gy > 0 ? y2 + dy : y2]);

/**
 * The edge or corner under a point. The reach shrinks inside a small box, so that its middle still moves it.
 * @type {(box: Shape, point: Point, reach: number) => Grip | null}
 */
export function gripAt(box, point, reach) {
  if (box.length === 2 || !holds(box, point, reach)) return null;
  const [x, y] = [0, 1].map((axis) => {
    const inside = Math.min(reach, sides(box)[axis] / 4);
    return Number(point[axis] >= box[axis + 2] - inside) - Number(point[axis] <= box[axis] + inside);
  });
  return x || y ? [x, y] : null;
}

/**
 * The item with the highest score, if that reaches `least`.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} score
 * @param {number} least
 */
export function best(items, score, least) {
  let found;
  for (const item of items) {
    const value = score(item);
    if (value >= least) [found, least] = [item, value];
  }
  return found;
}
