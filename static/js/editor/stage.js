/** Paints the stage in three layers, so that a drag repaints only what moves: picture, labels, and what is in hand. */

import { find } from "../dom.js";
import { freshContext, oncePerFrame } from "../review/canvas.js";
import { isSmall, longerSide } from "./anatomy.js";
import { sides } from "./geometry.js";
import { drawHandles, drawPeople, drawPin, drawRegion, drawTag, INK, outline, tint } from "./marks.js";
import { extent, hasProposal, NAMES } from "./people.js";

/** @import {Editor, Kind} from "./editor.js" */
/** @import {Shape} from "./geometry.js" */
/** @import {Context} from "./marks.js" */
/** @import {Person} from "./people.js" */

/** @type {(box: Shape) => string} Rounded down, so that a box never looks large enough when it is not. */
export function sizeText(box) {
  return sides(box)
    .map((side) => Math.floor(longerSide([0, 0, side, 0])))
    .join(" × ");
}

/** @type {(context: Context, editor: Editor) => void} */
function paintPicture(context, { view, task, picture }) {
  const [x1, y1, x2, y2] = view.toScreen([0, 0, task.width, task.height]);
  context.imageSmoothingQuality = view.scale < 1 ? "medium" : "low";
  context.drawImage(picture, x1, y1, x2 - x1, y2 - y1);
}

/** @type {(context: Context, editor: Editor) => void} */
function paintLabels(context, editor) {
  const { labels, view, selected } = editor;
  if (!editor.hiddenKinds.has("ignored")) {
    for (const [index, box] of labels.ignored.entries())
      if (index !== editor.region) drawRegion(context, view.toScreen(box));
  }
  const rest = labels.people.filter(({ id }) => !selected.has(id));
  drawPeople(
    context,
    editor,
    rest.filter(({ id }) => !editor.locked.has(id)),
  );
  context.globalAlpha = 0.4;
  drawPeople(
    context,
    editor,
    rest.filter(({ id }) => editor.locked.has(id)),
  );
  context.globalAlpha = 1;
  for (const [index, { x, y, resolved }] of editor.task.comments.entries()) {
    if (x !== null && y !== null) drawPin(context, index + 1, view.toScreen([x, y]), resolved);
  }
  if (editor.pin) drawPin(context, editor.task.comments.length + 1, view.toScreen(editor.pin), false);
}

/** @type {(context: Context, editor: Editor, kind: Kind, box: Shape) => void} */
function tagSize(context, editor, kind, box) {
  const small = kind !== "ignored" && isSmall(box, editor.task);
  const name = kind === "ignored" ? "ignored" : NAMES[kind];
  const text = `${name} ${sizeText(box)}${small ? `, under ${editor.task.min_box_px} px` : ""}`;
  drawTag(context, editor, text, editor.view.toScreen(box), small ? INK.small : INK[kind]);
}

/** @type {(context: Context, editor: Editor, person: Person) => void} For the eye to find whom a key went to. */
function spotlight(context, editor, person) {
  const [x1, y1, x2, y2] = editor.view.toScreen(extent(person));
  const text = `${editor.labels.people.indexOf(person) + 1}${hasProposal(person) ? ": accept or reject" : ""}`;
  context.fillStyle = "#fff";
  outline(context, [x1 - 5, y1 - 5, x2 + 5, y2 + 5], 2);
  drawTag(context, editor, text, [x1 - 6, y1 - 2], "#fff");
}

/** @type {(context: Context, editor: Editor) => void} */
function paintSelection(context, editor) {
  const { view, held, hovered } = editor;
  const chosen = (editor.preview ?? editor.labels).people.filter(({ id }) => editor.selected.has(id));
  if (hovered && !editor.selected.has(hovered.id)) drawPeople(context, editor, [hovered], true);
  if (chosen.length < 60) {
    for (const person of chosen) {
      for (const part of editor.shownParts(person))
        if (part !== "point") tint(context, view.toScreen(person[part] ?? []), "#fff", 0.1);
    }
  }
  drawPeople(context, editor, chosen, true);
  if (!held) return;
  const box = view.toScreen(held.shape);
  if (held.person && !editor.part && !editor.preview) spotlight(context, editor, held.person);
  if (held.kind === "ignored") drawRegion(context, box);
  if (held.kind === "point") {
    context.fillStyle = "#fff";
    outline(context, [box[0] - 9, box[1] - 9, box[0] + 9, box[1] + 9], 1);
  } else {
    const locked = held.person && editor.locked.has(held.person.id);
    if (editor.tool === "select" && editor.canEdit && !locked) drawHandles(context, box);
    if (editor.preview) tagSize(context, editor, held.kind, held.shape);
  }
}

/** @type {(context: Context, editor: Editor) => void} */
function paintHand(context, editor) {
  const { view, pointer, tool } = editor;
  paintSelection(context, editor);
  if (pointer && editor.isDrawing) {
    const [x, y] = view.toScreen(pointer).map(Math.round);
    for (const [ink, shift] of /** @type {const} */ ([
      [INK.shade, 1],
      [INK[tool], 0],
    ])) {
      tint(context, [0, y + shift, view.stage.width, y + shift + 1], ink, 0.8);
      tint(context, [x + shift, 0, x + shift + 1, view.stage.height], ink, 0.8);
    }
  }
  const { kind, shape } = editor.sketch ?? editor.offer ?? {};
  if (!kind || !shape) return;
  const isTooSmall = kind !== "marquee" && kind !== "ignored" && isSmall(shape, editor.task);
  tint(context, view.toScreen(shape), isTooSmall ? INK.small : (INK[kind] ?? "#fff"), 0.12);
  outline(context, view.toScreen(shape), kind === "marquee" ? 1 : 2);
  if (kind !== "marquee") tagSize(context, editor, kind, shape);
}

/** @type {(stage: HTMLElement, editor: Editor) => void} */
export function paintStage(stage, editor) {
  const layers = { picture: paintPicture, labels: paintLabels, hand: paintHand };
  const stale = new Set();
  const paint = oncePerFrame(() => {
    for (const [name, painter] of Object.entries(layers)) {
      if (stale.delete(name)) painter(freshContext(find(`#${name}`, HTMLCanvasElement)).context, editor);
    }
  });
  /** @param {string[]} names */
  const repaint =
    (...names) =>
    () => {
      for (const name of names) stale.add(name);
      paint();
    };
  editor.on("view", repaint("picture", "labels", "hand"));
  editor.on("change", repaint("labels", "hand"));
  editor.on("motion", repaint("hand"));
  const measure = () => editor.view.resize({ width: stage.clientWidth, height: stage.clientHeight });
  new ResizeObserver(measure).observe(stage);
  measure();
}
