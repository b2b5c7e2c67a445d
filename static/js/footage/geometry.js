/** Points and shapes on a picture, with no drawing. */

/** @typedef {[number, number]} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Partial<Record<"limit" | "area_m2" | "floor_m2" | "width_m" | "length_m", number | null>> & {use?: string}} Settings */
/** @typedef {{id?: number | null, name: string, points: Point[]} & Settings} Shape Its points are shares of the frame. */
/** @typedef {"lines" | "zones" | "ignored_areas" | "ground"} Kind */
/** @typedef {Record<Kind, Shape[]>} Scene There is one ground rectangle at most. */

export const GROUND = "Ground rectangle";

/** @type {Kind[]} From the top of the pile down. */
export const KINDS = ["lines", "zones", "ignored_areas", "ground"];

/**
 * @param {Point[]} shares
 * @param {Size} size
 * @returns {Point[]}
 */
export function toPixels(shares, { width, height }) {
  return shares.map(([x, y]) => [x * width, y * height]);
}

/** @type {(a: Point, b: Point) => number} */
export const distance = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

/** @type {(points: Point[]) => Point} */
export const centre = (points) => [
  points.reduce((sum, [x]) => sum + x, 0) / points.length,
  points.reduce((sum, [, y]) => sum + y, 0) / points.length,
];

/** @type {(points: Point[]) => [Point, Point][]} */
export const edges = (points) => points.map((point, index) => [point, points[(index + 1) % points.length]]);

/**
 * The unit step across a line that counts as "in": to the right, for a line drawn top to bottom.
 * @type {(start: Point, end: Point) => Point}
 */
export function inward(start, end) {
  const length = distance(start, end) || 1;
  return [(end[1] - start[1]) / length, (start[0] - end[0]) / length];
}

/** @type {(point: Point, edge: [Point, Point]) => number} */
export function distanceToEdge(point, [[ax, ay], [bx, by]]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = clamp(((point[0] - ax) * dx + (point[1] - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return distance(point, [ax + along * dx, ay + along * dy]);
}

/** @type {(corners: Point[], point: Point) => boolean} */
export function encloses(corners, [x, y]) {
  const crossed = edges(corners).filter(
    ([[ax, ay], [bx, by]]) => ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay),
  );
  return crossed.length % 2 === 1;
}

/**
 * Moves shares together, as far as the frame lets them.
 * @type {(points: Point[], step: Point) => Point[]}
 */
export function moved(points, step) {
  const [dx, dy] = [0, 1].map((axis) => {
    const shares = points.map((point) => point[axis]);
    return clamp(step[axis], -Math.min(...shares), 1 - Math.max(...shares));
  });
  return points.map(([x, y]) => [x + dx, y + dy]);
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
