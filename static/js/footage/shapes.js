/** Draws a camera's lines, zones and ignored areas on a canvas that lies over its picture. */

import { centre, clamp, edges, inward, toPixels } from "./geometry.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./geometry.js").Shape} Shape */
/** @typedef {import("./geometry.js").Size} Size */
/** @typedef {(context: CanvasRenderingContext2D, shape: Shape, size: Size, text?: string) => void} Painter */

/** The same in light and dark, since they lie on footage. */
export const COLOURS = { lines: "#ffd23f", zones: "#3ddcff", ignored_areas: "#ff8f8f", ground: "#9df28a" };
const OUTLINE = "rgb(0 0 0 / 60%)";
const ARROW = 26;

/**
 * A counting line, with an arrow that points the way that is "in".
 * @type {Painter} `size` is the picture's, in the context's units; `text` replaces the name.
 */
export function drawLine(context, shape, size, text = shape.name) {
  const [start, end] = toPixels(shape.points, size);
  const [x, y] = centre([start, end]);
  const [dx, dy] = inward(start, end);
  /** @type {(across: number, along?: number) => Point} */
  const at = (across, along = 0) => [x + across * dx - along * dy, y + across * dy + along * dx];
  const arrow = [at(0), at(ARROW), at(ARROW - 8, 6), at(ARROW), at(ARROW - 8, -6)];
  stroke(context, path([start, end]), COLOURS.lines);
  stroke(context, path(arrow), COLOURS.lines);
  label(context, "in", at(ARROW + 16), size, COLOURS.lines);
  const [topX, topY] = start[1] <= end[1] ? start : end;
  label(context, text, [topX, topY + (topY < 34 ? 26 : -20)], size, COLOURS.lines);
}

/** @type {Painter} */
export function drawZone(context, shape, size, text = shape.name) {
  drawArea(context, toPixels(shape.points, size), COLOURS.zones, "rgb(61 220 255 / 14%)", []);
  label(context, text, centre(toPixels(shape.points, size)), size, COLOURS.zones);
}

/** @type {Painter} */
export function drawIgnoredArea(context, shape, size, text = shape.name) {
  drawArea(context, toPixels(shape.points, size), COLOURS.ignored_areas, "rgb(0 0 0 / 50%)", [7, 6]);
  label(context, text, centre(toPixels(shape.points, size)), size, COLOURS.ignored_areas);
}

/** @type {Painter} */
function drawGround(context, { points, width_m, length_m }, size) {
  const corners = toPixels(points, size);
  drawArea(context, corners, COLOURS.ground, "transparent", [2, 7]);
  const sides = [width_m ? `${width_m} m` : "Width", length_m ? `${length_m} m` : "Length"];
  for (const [side, text] of sides.entries()) label(context, text, centre(edges(corners)[side]), size, COLOURS.ground);
}

export const PAINTERS = { lines: drawLine, zones: drawZone, ignored_areas: drawIgnoredArea, ground: drawGround };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} corners
 * @param {string} colour
 * @param {string} fill
 * @param {number[]} dashes
 */
function drawArea(context, corners, colour, fill, dashes) {
  const outline = path(corners);
  outline.closePath();
  context.save();
  context.fillStyle = fill;
  context.fill(outline);
  context.setLineDash(dashes);
  stroke(context, outline, colour);
  context.restore();
}

/** @param {Point[]} points */
function path(points) {
  const result = new Path2D();
  for (const [x, y] of points) result.lineTo(x, y);
  return result;
}

/** @type {(context: CanvasRenderingContext2D, shape: Path2D, colour: string) => void} */
function stroke(context, shape, colour) {
  context.save();
  Object.assign(context, { lineJoin: "round", lineCap: "round", lineWidth: 4.5, strokeStyle: OUTLINE }).stroke(shape);
  Object.assign(context, { lineWidth: 2.5, strokeStyle: colour }).stroke(shape);
  context.restore();
}

/** @type {(context: CanvasRenderingContext2D, text: string, at: Point, size: Size, colour: string) => void} */
function label(context, text, [atX, atY], { width, height }, colour) {
  if (!text) return;
  context.save();
  Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const half = context.measureText(text).width / 2 + 6;
  const [x, y] = [clamp(atX, half + 2, width - half - 2), clamp(atY, 12, height - 12)];
  context.fillStyle = "rgb(0 0 0 / 75%)";
  context.beginPath();
  context.roundRect(x - half, y - 10, 2 * half, 20, 5);
  context.fill();
  context.fillStyle = colour;
  context.fillText(text, x, y + 0.5);
  context.restore();
}
