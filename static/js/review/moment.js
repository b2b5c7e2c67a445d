/** What was where at one instant, from the samples on either side of it. */

import { centre } from "../footage/geometry.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Sample} from "./types.js" */

const TRAIL_S = 3;
const HOLD_S = 0.6;
const SAME_BOX_OVERLAP = 0.2;

/** @type {WeakMap<Sample, (number[] | undefined)[]>} */
const followers = new WeakMap();

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function overlap(a, b) {
  const [wide, high] = [Math.min(a[3], b[3]) - Math.max(a[1], b[1]), Math.min(a[4], b[4]) - Math.max(a[2], b[2])];
  if (a[0] !== b[0] || wide <= 0 || high <= 0) return 0;
  return (wide * high) / ((a[3] - a[1]) * (a[4] - a[2]) + (b[3] - b[1]) * (b[4] - b[2]) - wide * high);
}

/**
 * Boxes have no identity, so each glides towards the box of the same part that overlaps it most.
 * @param {Sample} sample
 * @param {Sample} next
 */
function followersOf(sample, next) {
  const found =
    followers.get(sample) ??
    sample.boxes.map((box) => {
      let [best, most] = [/** @type {number[] | undefined} */ (undefined), SAME_BOX_OVERLAP];
      for (const other of next.boxes) {
        const share = overlap(box, other);
        if (share > most) [best, most] = [other, share];
      }
      return best;
    });
  followers.set(sample, found);
  return found;
}

/**
 * @param {number[]} from A label, then xyxy in thousandths.
 * @param {number[] | undefined} to
 * @param {number} share
 * @returns {number[]} Xyxy in shares of the frame.
 */
function between(from, to, share) {
  return [1, 2, 3, 4].map((i) => (from[i] + ((to ?? from)[i] - from[i]) * share) / 1000);
}

/** @type {(xyxy: number[]) => Point} */
function feet(xyxy) {
  return [(xyxy[0] + xyxy[2]) / 2, xyxy[3]];
}

/**
 * Takes out the bobbing of steps, and leaves both ends where they are.
 * @type {(points: Point[]) => Point[]}
 */
function smoothed(points) {
  return points.map((_, i) => {
    const reach = Math.min(2, i, points.length - 1 - i);
    return centre(points.slice(i - reach, i + reach + 1));
  });
}

/**
 * @param {Sample[]} samples In order.
 * @param {number} t
 * @returns The moment, or null where there is no data.
 */
export function momentAt(samples, t) {
  // Browsers round a frame's time, sometimes to just before the sample that was taken from it.
  const index = samples.findLastIndex((sample) => sample.t <= t + 0.005);
  if (index < 0) return null;
  const sample = samples[index];
  const next = samples[index + 1]?.after_gap ? undefined : samples[index + 1];
  if (!next && t - sample.t > HOLD_S) return null;
  const share = next ? Math.max(0, (t - sample.t) / (next.t - sample.t)) : 0;

  /** @type {Map<number, Point[]>} */
  const trails = new Map(sample.tracks.map((track) => [track[0], []]));
  for (const earlier of samples.slice(0, index + 1).filter((each) => each.t >= t - TRAIL_S)) {
    for (const track of earlier.tracks) trails.get(track[0])?.push(feet(between(track, undefined, 0)));
  }
  const nextTracks = new Map(next?.tracks.map((track) => [track[0], track]));
  const nextBoxes = next ? followersOf(sample, next) : [];
  return {
    sample,
    next,
    share,
    boxes: sample.boxes.map((box, i) => ({ part: box[0], xyxy: between(box, nextBoxes[i], share) })),
    tracks: sample.tracks.map((track) => {
      const xyxy = between(track, nextTracks.get(track[0]), share);
      return { id: track[0], trail: smoothed([...(trails.get(track[0]) ?? []), feet(xyxy)]) };
    }),
  };
}

/** @typedef {NonNullable<ReturnType<typeof momentAt>>} Moment */

/**
 * Where a picture of this aspect lies when fitted inside a box, as `object-fit: contain` does it.
 * @param {number} aspect
 * @param {number} boxWidth
 * @param {number} boxHeight
 */
export function fitted(aspect, boxWidth, boxHeight) {
  const width = Math.min(boxWidth, boxHeight * aspect);
  const height = width / aspect;
  return { left: (boxWidth - width) / 2, top: (boxHeight - height) / 2, width, height };
}
