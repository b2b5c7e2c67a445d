/** @import {Sample} from "./types.js" */

// Colours are relative to the sample's own peak, but never to less than this, or an empty view would glow.
const FAINTEST_PEAK = 0.3;

const RAMP = (() => {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(256, 1).getContext("2d"));
  const gradient = context.createLinearGradient(0, 0, 256, 0);
  const stops = ["#2563eb00", "#2563eb70", "#10b981a0", "#facc15b8", "#f97316c4", "#dc2626d0"];
  for (const [i, colour] of stops.entries()) gradient.addColorStop(i / (stops.length - 1), colour);
  context.fillStyle = gradient;
  context.fillRect(0, 0, 256, 1);
  return new Uint32Array(context.getImageData(0, 0, 256, 1).data.buffer);
})();

/**
 * The heat map, one pixel a cell, faded from one sample towards the next.
 * @param {Sample["heat"]} from
 * @param {Sample["heat"] | undefined} next
 * @param {number} share
 */
export function heatPicture(from, next, share) {
  const to = next?.cells.length === from.cells.length ? next : from;
  const [before, after] = [atob(from.cells), atob(to.cells)];
  const [weightBefore, weightAfter] = [from.peak * (1 - share), to.peak * share];
  const peak = Math.max(weightBefore + weightAfter, FAINTEST_PEAK);
  const image = new ImageData(from.width, from.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) {
    const level = (before.charCodeAt(i) * weightBefore + after.charCodeAt(i) * weightAfter) / peak;
    pixels[i] = RAMP[Math.floor(Math.sqrt(level * 255))];
  }
  const picture = new OffscreenCanvas(from.width, from.height);
  picture.getContext("2d")?.putImageData(image, 0, 0);
  return picture;
}
