/** Shows the editor's state: on the picture, in the list of shapes, and in the hint. */

import { find } from "../dom.js";
import { FIXED_POINTS, WORDS } from "./editor.js";
import { centre, edges, toPixels } from "./geometry.js";
import { COLOURS, PAINTERS } from "./shapes.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./editor.js").Editor} Editor */

/**
 * @param {import("./stage.js").Stage} stage
 * @param {Editor} editor
 * @param {Point | null} pointer
 */
export function drawEditor(stage, { scene, tool, draft, shape, selected }, pointer) {
  const context = stage.draw(scene);
  const { frame } = stage;
  /** @type {(point: Point, radius: number, fill: string) => void} */
  const handle = ([x, y], radius, fill) => {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: fill, strokeStyle: "#000", lineWidth: 1.5 }).fill();
    context.stroke();
  };
  if (tool && draft.length) {
    PAINTERS[tool](context, { name: "", points: [...draft, pointer ?? draft[0]] }, frame);
    for (const point of toPixels(draft, frame)) handle(point, 5, "#fff");
  }
  if (!shape || !selected) return;
  const points = toPixels(shape.points, frame);
  const colour = COLOURS[selected.kind];
  if (!FIXED_POINTS[selected.kind]) for (const edge of edges(points)) handle(centre(edge), 4, colour);
  for (const point of points) handle(point, 6, "#fff");
  if (selected.point !== undefined) handle(points[selected.point], 8, colour);
}

/**
 * Rows are reused, so that typing a name does not lose the keyboard's place.
 * @param {HTMLElement} list
 * @param {Editor} editor
 */
export function listShapes(list, editor) {
  const template = find("#shape-row", HTMLTemplateElement);
  const { spots } = editor;
  while (list.children.length < spots.length) list.append(template.content.cloneNode(true));
  while (list.children.length > spots.length) list.lastElementChild?.remove();
  spots.forEach(({ kind, index }, position) => {
    const [row, shape] = [list.children[position], editor.scene[kind][index]];
    const name = find("input", HTMLInputElement, row);
    if (name.value !== shape.name) name.value = shape.name;
    name.readOnly = kind === "ground";
    name.ariaLabel = `Name of ${WORDS[kind].toLowerCase()}`;
    row.ariaCurrent = String(shape === editor.shape);
    find(".swatch", HTMLElement, row).className = `swatch ${kind}`;
    find("[data-action=flip]", HTMLElement, row).hidden = kind !== "lines";
  });
}

/**
 * Shows the settings of the selected shape. The field that is being typed in is left alone.
 * @param {Editor} editor
 */
export function showSettings({ selected, shape }) {
  for (const panel of document.querySelectorAll("section")) {
    if (!panel.dataset.settings) continue;
    panel.hidden = panel.dataset.settings !== selected?.kind;
    if (panel.hidden || !shape) continue;
    const values = new Map(Object.entries({ use: "walkway", ...shape }));
    for (const field of [...panel.querySelectorAll("input"), ...panel.querySelectorAll("select")]) {
      if (field !== document.activeElement) field.value = String(values.get(field.name) ?? "");
    }
    find("#area", HTMLInputElement).placeholder = shape.floor_m2 && !shape.area_m2 ? `About ${shape.floor_m2.toFixed(1)}` : "Not known";
  }
}

/** @param {Editor} editor */
export function hint({ tool, draft, selected, shape }) {
  if (tool === "lines") return draft.length ? "Click where the line ends." : "Drag across the way that people walk, or click both ends.";
  if (tool === "ground") return "Click the four corners of a rectangle on the floor, in turn.";
  if (tool) return draft.length < 3 ? "Click each corner in turn." : "Click the first corner again, or press Enter, to finish.";
  if (!selected) return "Choose a tool to draw, or click a shape to change it.";
  if (selected.kind === "lines") return `${shape?.name}: the arrow points the way that counts as in. Drag the line or its ends; F flips it.`;
  if (selected.kind === "ground") return "Drag its corners onto the rectangle's, and type in the width and length.";
  return `${shape?.name}: drag it or its corners. Drag a small dot to add a corner.`;
}
