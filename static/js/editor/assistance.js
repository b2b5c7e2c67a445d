/** Asks the server for proposals: the model's, or the previous frame's people. */

import { ApiError } from "../api.js";
import { toast } from "../dom.js";
import { withProposals } from "./anatomy.js";
import { saveAll } from "./desk.js";
import { iou } from "./geometry.js";
import { counted, dismiss, notify } from "./notices.js";
import { call, callTask } from "./server.js";

/** @import {Editor} from "./editor.js" */
/** @import {Labels} from "./people.js" */
/** @import {Detections, Task} from "./server.js" */

const PATIENCE_MS = 60_000;

/** @type {WeakMap<Task, Promise<Detections>>} */
const asked = new WeakMap();

/** @type {(task: Task) => Promise<Detections>} */
async function fetchDetections(task) {
  const giveUpAt = Date.now() + PATIENCE_MS;
  let reply = await callTask(task, "detections/", "POST");
  const { job } = reply;
  for (let wait = 100; !reply.detections; wait = Math.min(wait * 1.2, 1000)) {
    if (Date.now() > giveUpAt) throw new ApiError("No worker has looked at this frame yet. Try again in a moment.", 0);
    await new Promise((resolve) => setTimeout(resolve, wait));
    // The job is read first, since once it has ended there is no more to wait for.
    const { state, message } = await call(`jobs/${job}/`);
    reply = await callTask(task, "detections/");
    if (!reply.detections && !["queued", "running"].includes(state))
      throw new ApiError(message || "Pre-labelling was stopped.", 0);
  }
  return reply.detections;
}

/** @type {(editor: Editor) => Promise<Detections>} */
async function detections(editor) {
  const { task } = editor;
  if (!asked.has(task)) asked.set(task, fetchDetections(task));
  try {
    const seen = await /** @type {Promise<Detections>} */ (asked.get(task));
    if (editor.task === task) editor.seen = seen;
    return seen;
  } catch (error) {
    asked.delete(task);
    throw error;
  }
}

/**
 * Has the model's boxes ready for completing people. Without them, proportions do.
 * @type {(editor: Editor) => Promise<unknown>}
 */
export const lookAhead = (editor) => detections(editor).catch(() => {});

/** @type {(editor: Editor, doing: string, fetch: () => Promise<Labels>) => Promise<void>} */
async function propose(editor, doing, fetch) {
  const { sheet } = editor;
  const slow = setTimeout(() => notify("assisting", "info", doing), 300);
  try {
    const found = await fetch();
    if (editor.sheet !== sheet || !editor.canEdit) return;
    const { labels, task } = editor;
    const regions = found.ignored.filter((region) => !labels.ignored.some((other) => iou(region, other) > 0.5));
    editor.edit(withProposals({ ...labels, ignored: [...labels.ignored, ...regions] }, found.people, task));
    const added = editor.labels.people.length - labels.people.length;
    const copied = regions.length ? ` Copied ${counted(regions.length, "ignored region")}.` : "";
    toast((added ? `Proposed ${counted(added, "person", "people")}.` : "Found nobody new.") + copied, "info");
  } finally {
    clearTimeout(slow);
    dismiss("assisting");
  }
}

/** @param {Editor} editor */
export const prelabel = (editor) =>
  propose(editor, "The model is looking at this frame…", async () => (await detections(editor)).labels);

/** @param {Editor} editor */
export function carryForward(editor) {
  const { task } = editor;
  return propose(editor, "Following the previous frame's people…", async () => {
    await saveAll();
    // Flow alone will do if the model is slow to answer.
    await Promise.race([lookAhead(editor), new Promise((resolve) => setTimeout(resolve, 3000))]);
    return (await callTask(task, "carried/")).labels;
  });
}
