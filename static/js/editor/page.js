/** Starts the editor. */

import { find } from "../dom.js";
import { listCaptions } from "./captions.js";
import { commandsFor } from "./commands.js";
import { listComments } from "./comments.js";
import { connect } from "./controls.js";
import { keepSaving, sheetFor } from "./desk.js";
import { Editor } from "./editor.js";
import { showHeader } from "./header.js";
import { listRevisions } from "./history.js";
import { notify } from "./notices.js";
import { listPeople } from "./people-panel.js";
import { Pointer } from "./pointer.js";
import { callTask, SETUP } from "./server.js";
import { applySettings } from "./settings.js";
import { paintStage } from "./stage.js";
import { load, Workflow } from "./workflow.js";

/** @param {import("./workflow.js").Loaded} first */
function start(first) {
  const stage = find("#stage", HTMLElement);
  const editor = new Editor(sheetFor(first.task), first.picture);
  const workflow = new Workflow(editor);
  const report = (/** @type {unknown} */ error) => workflow.report(error);
  const pointer = new Pointer(stage, editor, listComments(editor, report));
  connect(editor, pointer, commandsFor(editor, pointer, workflow), report);
  showHeader(editor);
  paintStage(stage, editor);
  listPeople(editor);
  listRevisions(editor, report);
  listCaptions(editor, report);
  applySettings(editor, report);
  keepSaving(editor);
  workflow.open(first);
  if (editor.canEdit && ["open", "waiting"].includes(editor.task.state) && !editor.labels.people.length)
    editor.use("body");
  stage.focus();
  return editor;
}

const first = await load(callTask({ id: SETUP.task }, "")).catch((error) => {
  notify("loading", "error", error.message, { "Try again": () => location.reload() });
});

/** Exported for tests and benchmarks, which read what is on screen from it. */
export const editor = first && start(first);
