/** Draws boxes, points, regions and pins. Shapes are in CSS pixels of the stage. */

import { clamp } from "../footage/geometry.js";
import { isProposed, shapeOf } from "./people.js";

/** @import {Editor} from "./editor.js" */
/** @import {Shape} from "./geometry.js" */
/** @import {Part, Person} from "./people.js" */
/** @typedef {CanvasRenderingContext2D} Context */

const style = getComputedStyle(document.documentElement);
/** @type {Record<string, string>} */
export const INK = Object.fromEntries(
  ["body", "head_shoulder", "head", "point", "ignored", "pin", "small", "shade"].map((name) => [
    name,
    style.getPropertyValue(`--ink-${name}`).trim(),
  ]),
);
const DASH_PX = 5;
const PLAIN_ABOVE = 150; // people; in such a crowd, dark edges only add to the clutter

/**
 * Filled strips on whole pixels, which a canvas with no graphics card draws several times as fast as a stroke.
 * @type {(context: Context, box: Shape, width: number, dashes?: number) => void} At most `dashes` a side; 0 for none.
 */
export function outline(context, box, width, dashes = 0) {
  const [x1, y1, x2, y2] = box.map((value, index) => Math.round(value + (index < 2 ? -width : width) / 2));
  if (dashes) {
    const [across, down] = [x2 - x1, y2 - y1].map(
      (side) => side / (2 * clamp(Math.round(side / DASH_PX / 2), 2, dashes) - 1),
    );
    for (let x = x1; x < x2 - 0.5; x += 2 * across) {
      context.fillRect(Math.round(x), y1, Math.round(across), width);
      context.fillRect(Math.round(x), y2 - width, Math.round(across), width);
    }
    for (let y = y1; y < y2 - 0.5; y += 2 * down) {
      context.fillRect(x1, Math.round(y), width, Math.round(down));
      context.fillRect(x2 - width, Math.round(y), width, Math.round(down));
    }
    return;
  }
  context.fillRect(x1, y1, x2 - x1, width);
  context.fillRect(x1, y2 - width, x2 - x1, width);
  context.fillRect(x1, y1, width, y2 - y1);
  context.fillRect(x2 - width, y1, width, y2 - y1);
}

/** @type {(context: Context, box: Shape, ink: string, alpha: number) => void} */
export function tint(context, [x1, y1, x2, y2], ink, alpha) {
  Object.assign(context, { fillStyle: ink, globalAlpha: alpha }).fillRect(x1, y1, x2 - x1, y2 - y1);
  context.globalAlpha = 1;
}

/** @type {(context: Context, point: Shape, radius: number, filled: boolean) => void} */
function dot(context, [x, y], radius, filled) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  if (filled) context.fill();
  Object.assign(context, { strokeStyle: filled ? INK.shade : context.fillStyle, lineWidth: filled ? 1 : 1.5 }).stroke();
}

/**
 * Proposals are dashed, or hollow. An occluded person has a filled corner.
 * @type {(context: Context, editor: Editor, people: Person[], strong?: boolean) => void}
 */
export function drawPeople(context, editor, people, strong = false) {
  const { view } = editor;
  const crowd = editor.labels.people.length > PLAIN_ABOVE && view.scale < 3;
  const width = (crowd ? 1 : 2) + Number(strong);
  /** @type {Map<Part, {shape: Shape, proposed: boolean, occluded: boolean}[]>} */
  const byPart = new Map();
  for (const person of people) {
    editor.shownParts(person).forEach((part, index) => {
      const shape = view.toScreen(shapeOf(person, part));
      const [x1, y1, x2 = x1, y2 = y1] = shape;
      if (x2 < -5 || y2 < -5 || x1 > view.stage.width + 5 || y1 > view.stage.height + 5) return;
      const marks = byPart.get(part) ?? [];
      byPart.set(part, marks);
      marks.push({ shape, proposed: isProposed(person, part), occluded: person.occluded && !index });
    });
  }
  if (!crowd) {
    context.fillStyle = INK.shade;
    for (const [part, marks] of byPart)
      if (part !== "point") for (const { shape } of marks) outline(context, shape, width + 2);
  }
  for (const [part, marks] of byPart) {
    context.fillStyle = INK[part];
    for (const { shape, proposed, occluded } of marks) {
      if (part === "point") dot(context, shape, width + 2, !proposed);
      else outline(context, shape, width, proposed ? (crowd ? 4 : 12) : 0);
      if (occluded) corner(context, part === "point" ? [shape[0] - 9, shape[1] - 9] : shape, part === "point" ? 7 : 12);
    }
  }
}

/** @type {(context: Context, at: Shape, side: number) => void} */
function corner(context, [x, y], side) {
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x + side, y);
  context.lineTo(x, y + side);
  context.fill();
}

/** @type {(context: Context, box: Shape) => void} */
export function drawRegion(context, box) {
  tint(context, box, INK.shade, 0.75);
  tint(context, box, INK.ignored, 0.2);
  outline(context, box, 1);
  if (box[2] - box[0] > 56 && box[3] - box[1] > 22) context.fillText("Ignored", box[0] + 6, box[1] + 12);
}

/** @type {(context: Context, box: Shape) => void} */
export function drawHandles(context, [x1, y1, x2, y2]) {
  const [xs, ys] = [
    [x1, x2],
    [y1, y2],
  ].map(([low, high]) => (high - low > 40 ? [low, high, (low + high) / 2] : [low, high]));
  for (const [ink, half] of /** @type {const} */ ([
    ["#000", 4],
    ["#fff", 3],
  ])) {
    context.fillStyle = ink;
    xs.forEach((x, column) => {
      for (const y of column < 2 ? ys : ys.slice(0, 2))
        context.fillRect(Math.round(x) - half, Math.round(y) - half, 2 * half, 2 * half);
    });
  }
}

/**
 * A few words above a box, kept on the stage.
 * @type {(context: Context, editor: Editor, text: string, at: Shape, ink: string) => void}
 */
export function drawTag(context, { view }, text, [x, y], ink) {
  const wide = context.measureText(text).width + 12;
  const [left, top] = [Math.max(Math.min(x, view.stage.width - wide), 0), Math.max(y - 27, 0)];
  context.fillStyle = ink;
  context.beginPath();
  context.roundRect(left, top, wide, 20, 4);
  context.fill();
  context.fillStyle = "#000";
  context.fillText(text, left + 6, top + 10.5);
}

/** @type {(context: Context, number: number, at: Shape, resolved: boolean) => void} Its point is at the place. */
export function drawPin(context, number, [x, y], resolved) {
  context.save();
  Object.assign(context, { fillStyle: resolved ? INK.ignored : INK.pin, strokeStyle: "#000", textAlign: "center" });
  context.beginPath();
  context.roundRect(x, y - 24, 24, 24, [12, 12, 12, 0]);
  context.fill();
  context.stroke();
  context.fillStyle = "#000";
  context.fillText(String(number), x + 12, y - 11);
  context.restore();
}
