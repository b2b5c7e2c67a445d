/** The tasks that this tab has had open, and what it tells of their saving. Each goes on saving after it is left. */

import { ApiError } from "../api.js";
import { find, toast } from "../dom.js";
import { dropDraft, keptDrafts } from "./drafts.js";
import { counted, dismiss, element, notify } from "./notices.js";
import { callTask, SETUP } from "./server.js";
import { Sheet } from "./sheet.js";

/** @import {Editor} from "./editor.js" */
/** @import {Task} from "./server.js" */
/** @import {Conflict, SaveState} from "./sheet.js" */

const KEPT_SHEETS = 10;
const ORPHAN_AFTER_MS = 10_000; // A living tab rewrites its draft at each try.
/** @type {[SaveState, string, string][]} The worst first. */
const BADGES = [
  ["refused", "error", "Not saved"],
  ["signed-out", "warning", "Signed out: kept in this browser"],
  ["offline", "warning", "Offline: kept in this browser"],
  ["saving", "", "Saving…"],
];

/** @type {Map<string, Sheet>} */
const sheets = new Map();
/** @type {Editor | undefined} */
let editor;

/** @type {(labels: unknown) => void} */
function download(labels) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(labels)], { type: "application/json" }));
  element("a", { href, download: "unsaved-labels.json" }).click();
}

function signIn() {
  const next = `${SETUP.urls.sign_in}?next=${encodeURIComponent(location.pathname)}`;
  if ([...sheets.values()].every((sheet) => sheet.kept)) location.assign(next);
  else open(next);
}

export function askToSignIn() {
  const text = "You have been signed out. Your edits are kept in this browser, and are saved once you sign in again.";
  notify("signed-out", "warning", text, { "Sign in": signIn });
}

function showState() {
  const all = [...sheets.values()];
  editor?.tell("saved");
  const [state, tone, text] = BADGES.find(([state]) => all.some((sheet) => sheet.state === state)) ?? [
    "saved",
    "success",
    "Saved",
  ];
  const atRisk = state !== "saving" && all.some((sheet) => !sheet.kept);
  const badge = find("#save-state", HTMLElement);
  badge.className = `badge ${atRisk ? "error" : tone}`;
  badge.textContent = atRisk ? "Not saved: keep this tab open" : text;
  if (state === "signed-out") askToSignIn();
  else if (state !== "saving") dismiss("signed-out");
  for (const sheet of all) {
    const name = `refused-${sheet.task.id}`;
    const which = sheet === editor?.sheet ? "Your latest edits" : "Edits to an earlier frame";
    if (sheet.state !== "refused") dismiss(name);
    else {
      notify(name, "error", `${which} could not be saved, and are kept in this browser. ${sheet.reason}`, {
        "Try again": () => sheet.save(),
        "Download them": () => download(sheet.labels),
        "Discard them": () => sheet.discard(),
      });
    }
  }
}

/** @type {(sheet: Sheet, conflict: Conflict) => void} */
function explain(sheet, { author, theirs, clashes }) {
  const isOpen = sheet === editor?.sheet;
  const who = author
    ? `${author} saved ${isOpen ? "this" : "an earlier"} frame elsewhere`
    : "The frame was saved elsewhere";
  const rest = clashes.length
    ? `You both changed ${counted(clashes.length, "person", "people")}: where boxes differ yours are kept, and the others are in revision ${theirs}.`
    : "Nobody was changed on both sides.";
  if (isOpen && clashes.length) editor?.select(clashes);
  notify("conflict", "warning", `Conflict: ${who} while you were editing. Both sets of edits are kept. ${rest}`, {
    OK() {},
  });
}

/**
 * The sheet of a task, with whatever this browser has that the server lacks.
 * @param {Task} task
 */
export function sheetFor(task) {
  const known = sheets.get(task.id);
  const sheet = known ?? new Sheet(task);
  sheets.delete(task.id);
  sheets.set(task.id, sheet);
  for (const [id, old] of [...sheets].slice(0, -KEPT_SHEETS))
    if (!old.dirty && old !== editor?.sheet) sheets.delete(id);
  if (known) sheet.update(task);
  else {
    sheet.addEventListener("state", showState);
    sheet.addEventListener("change", () => sheet === editor?.sheet && editor.refresh());
    sheet.addEventListener("conflict", (event) => explain(sheet, /** @type {CustomEvent} */ (event).detail));
    if (sheet.recover()) toast("Brought back edits that this browser had kept.", "info");
  }
  return sheet;
}

/** Saves what tabs that are gone left behind on other frames. */
async function saveOrphans() {
  for (const draft of keptDrafts()) {
    if (Date.now() - draft.at < ORPHAN_AFTER_MS || sheets.get(draft.task)?.dirty) continue;
    try {
      const task = await callTask({ id: draft.task }, "");
      const sheet = sheetFor(task);
      if (sheet.recover()) await sheet.save();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) return;
      const text =
        "This browser holds unsaved edits to a frame that is no longer yours. A lead can use a copy of them.";
      notify(`orphan-${draft.task}`, "warning", text, {
        "Download them": () => download(draft.mine),
        "Discard them": () => dropDraft(draft.key),
      });
    }
  }
}

export const saveAll = () => Promise.all([...sheets.values()].map((sheet) => sheet.dirty && sheet.save()));

/** @param {Editor} opened */
export function keepSaving(opened) {
  editor = opened;
  addEventListener("online", saveAll);
  document.addEventListener("visibilitychange", saveAll);
  addEventListener("beforeunload", (event) => {
    if ([...sheets.values()].some((sheet) => !sheet.kept)) event.preventDefault();
  });
  editor.on("open", showState);
  setInterval(saveOrphans, ORPHAN_AFTER_MS);
  saveOrphans();
}
