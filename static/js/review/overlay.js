/** Draws one moment over the video. */

import { toPixels } from "../footage/geometry.js";
import { drawIgnoredArea, drawLine, drawZone } from "../footage/shapes.js";
import { freshContext } from "./canvas.js";
import { heatPicture } from "./heat.js";
import { fitted } from "./moment.js";

/** @import {Size} from "../footage/geometry.js" */
/** @import {Moment} from "./moment.js" */
/** @import {Results} from "./types.js" */

const PARTS = [
  { layer: "body", colour: "#4ade80" },
  { layer: "head_shoulder", colour: "#c084fc" },
  { layer: "head", colour: "#fb7185" },
];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} aspect Of the picture as the browser shows it, so with rotation and pixel ratio applied.
 * @param {Results | null} results
 * @param {Moment | null} moment
 * @param {Set<string>} layers
 */
export function drawOverlay(canvas, aspect, results, moment, layers) {
  const { context, width, height } = freshContext(canvas);
  const picture = fitted(aspect, width, height);
  context.translate(picture.left, picture.top);
  context.rect(0, 0, picture.width, picture.height);
  context.clip();
  if (moment && layers.has("heat")) {
    context.imageSmoothingQuality = "high";
    const heat = heatPicture(moment.sample.heat, moment.next?.heat, moment.share);
    context.drawImage(heat, 0, 0, picture.width, picture.height);
  }
  for (const { part, xyxy } of moment?.boxes ?? []) {
    if (layers.has(PARTS[part].layer)) drawBox(context, xyxy, picture, PARTS[part].colour);
  }
  if (layers.has("tracks")) for (const track of moment?.tracks ?? []) drawTrack(context, track, picture);
  if (results && layers.has("zones")) {
    for (const area of results.ignored) drawIgnoredArea(context, area, picture);
    for (const zone of results.zones) {
      const count = moment?.sample.zones[zone.id];
      drawZone(context, zone, picture, count === undefined ? zone.name : `${zone.name}: ${Math.round(count)}`);
    }
  }
  for (const line of results && layers.has("lines") ? results.lines : []) {
    const totals = moment?.sample.totals[line.id];
    drawLine(context, line, picture, totals ? `${line.name}: ${totals[0]} in, ${totals[1]} out` : line.name);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} xyxy
 * @param {Size} size
 * @param {string} colour
 */
function drawBox(context, [left, top, right, bottom], { width, height }, colour) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 1.5 });
  context.strokeRect(left * width, top * height, (right - left) * width, (bottom - top) * height);
}

/**
 * A dot at the feet, and the way that they came.
 * @param {CanvasRenderingContext2D} context
 * @param {Moment["tracks"][number]} track
 * @param {Size} size
 */
function drawTrack(context, { id, trail }, size) {
  // The golden angle keeps neighbouring ids far apart in hue.
  const colour = `hsl(${(id * 137.5) % 360} 90% 60%)`;
  const points = toPixels(trail, size);
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  Object.assign(context, { strokeStyle: colour, lineWidth: 2.5, lineCap: "round" }).stroke();
  context.beginPath();
  context.arc(...points[points.length - 1], 3.5, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour, strokeStyle: "#000a", lineWidth: 1 }).fill();
  context.stroke();
}
