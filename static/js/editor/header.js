/** What the page says about the open frame and the tool in hand. */

import { find } from "../dom.js";
import { dismiss, notify } from "./notices.js";
import { sizeText } from "./stage.js";

/** @import {Editor} from "./editor.js" */

/** @type {Record<string, [string, string]>} */
const STATES = {
  waiting: ["To label", ""],
  open: ["To label", ""],
  returned: ["Returned", "warning"],
  submitted: ["Submitted", "info"],
  accepted: ["Accepted", "success"],
};
const BOX_HINT = "Drag, or click two corners. N stops drawing.";
const HINTS = {
  select: "Drag a box or its edge. Drag on empty ground to select many. Press N to draw.",
  body: BOX_HINT,
  head_shoulder: BOX_HINT,
  head: BOX_HINT,
  point: "Click the middle of each head that is too small to box.",
  ignored: "Drag over what should count neither as people nor as background.",
  link: "Click the person who gets what is selected.",
  comment: "Click the spot that the comment is about.",
};

/** @param {Editor} editor */
function showTask({ task, sheet, tool, canEdit }) {
  const [state, tone] = STATES[task.state] ?? ["No longer yours", "warning"];
  const title = task.frame?.name ?? task.dataset.name;
  const author = task.frame?.author && `labelled by ${task.frame.author}`;
  document.title = `${title} · CrowdLens`;
  find("h1", HTMLElement).textContent = title;
  const unaided = task.dataset.held_out && "Label this frame from nothing: it measures a model";
  const about = [task.frame && task.dataset.name, author, unaided];
  find("#about", HTMLElement).textContent = about.filter(Boolean).join(" · ");
  Object.assign(find("#frame-state", HTMLElement), { textContent: state, className: `badge ${tone}` });
  find("#finish-label", HTMLElement).textContent = task.can_edit ? (task.can_review ? "Accept" : "Submit") : "Go on";
  find("#hint", HTMLElement).textContent = canEdit ? HINTS[tool] : "These labels can be looked at, but not changed.";
  for (const help of document.querySelectorAll("[data-assisted]"))
    help.toggleAttribute("hidden", task.dataset.held_out);
  find("#stage", HTMLElement).dataset.tool = tool;
  if (sheet.state === "taken") notify("taken", "warning", `${sheet.reason} Press Ctrl+Enter to go on.`);
  else dismiss("taken");
}

/** @param {Editor} editor */
function showOffer({ offer, task, view }) {
  const card = find("#offer", HTMLElement);
  card.hidden = !offer;
  if (!offer) return;
  find("strong", HTMLElement, card).textContent = `Too small: ${sizeText(offer.shape)} px`;
  find("p", HTMLElement, card).textContent = task.size_rule;
  const [x, y1, , y2] = view.toScreen(offer.shape);
  const fitsBelow = y2 + card.offsetHeight + 20 < view.stage.height;
  card.style.left = `${Math.max(Math.min(x, view.stage.width - card.offsetWidth - 8), 8)}px`;
  card.style.top = `${Math.max(fitsBelow ? y2 + 12 : y1 - card.offsetHeight - 34, 8)}px`;
}

/** @param {Editor} editor */
export function showHeader(editor) {
  editor.on("change", () => {
    showTask(editor);
    showOffer(editor);
  });
  editor.on("saved", () => showTask(editor));
  editor.on("view", () => {
    showOffer(editor);
    find("#zoom", HTMLElement).textContent = `${Math.round(editor.view.scale * 100)}%`;
  });
}
