/** Everything that a key or a button can do. The help and the buttons' tips are made from this one table. */

import { carryForward, prelabel } from "./assistance.js";
import * as edits from "./edits.js";
import { hull } from "./geometry.js";
import { ask } from "./notices.js";
import { extent, hasProposal, NAMES, PARTS, partsOf } from "./people.js";
import { cycle, letGo, toggle } from "./selecting.js";
import { callTask } from "./server.js";
import { showTab } from "./tabs.js";
import { isVisit } from "./workflow.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Editor, Kind, Tool} from "./editor.js" */
/** @import {Id} from "./people.js" */
/** @import {Pointer} from "./pointer.js" */
/** @import {Workflow} from "./workflow.js" */
/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys The first is the one that is shown.
 * @property {(key: string) => unknown} run
 * @property {() => unknown} [when] whether it can run
 * @property {() => boolean} [pressed]
 * @property {string} [shown] its keys in words, where there are many
 * @property {boolean} [listed] false if the help's own text tells of it
 * @property {boolean} [repeats] while its key is held
 */
/** @typedef {Record<string, Record<string, Command>>} Commands By group, then by the name that buttons use. */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Kind[]} */
const KINDS = [...PARTS, "ignored"];
const KIND_NAMES = { ...NAMES, ignored: "ignored region" };

/** @type {(...prefixes: string[]) => string[]} */
const arrows = (...prefixes) => prefixes.flatMap((prefix) => Object.keys(ARROWS).map((arrow) => prefix + arrow));

/** @type {(key: string, near?: number) => Point} */
function stepOf(key, near = 1) {
  const [x, y] = ARROWS[key.slice(key.indexOf("Arrow"))];
  return key.includes("Shift") ? [x * near * 10, y * near * 10] : [x * near, y * near];
}

/** @type {(editor: Editor, pointer: Pointer, workflow: Workflow) => Commands} */
export function commandsFor(editor, pointer, workflow) {
  const { view } = editor;
  const canEdit = () => editor.canEdit;
  const canAssist = () => editor.canEdit && !editor.task.dataset.held_out;
  const hasPeople = () => editor.canEdit && editor.unlocked.size;
  const hasAny = () => hasPeople() || (editor.canEdit && editor.region !== null);
  const hasParts = () => hasPeople() && editor.held?.person && partsOf(editor.held.person).length > 1;
  const hasProposals = () => editor.canEdit && editor.labels.people.some(hasProposal);
  const everyone = () => editor.labels.people.map(({ id }) => id);
  const allIn = (/** @type {Set<Id>} */ set) =>
    editor.selected.size > 0 && [...editor.selected].every((id) => set.has(id));
  const zoom = (/** @type {number} */ factor) =>
    view.zoomBy(factor, editor.pointer ? /** @type {Point} */ (view.toScreen(editor.pointer)) : undefined);
  /** @type {(name: Tool, key: string, label: string) => Command} */
  const tool = (name, key, label) => ({
    label,
    keys: [key],
    run: () => editor.use(name),
    when: canEdit,
    pressed: () => editor.tool === name,
  });
  /** @type {(kind: Kind, index: number) => [string, Command]} */
  const shownKind = (kind, index) => [
    `show-${kind}`,
    {
      label: `Hide or show each ${KIND_NAMES[kind]}`,
      keys: [`Shift+${index + 1}`],
      listed: false,
      run: () => toggle(editor, editor.hiddenKinds, [kind]),
      pressed: () => !editor.hiddenKinds.has(kind),
    },
  ];
  async function toggleGold() {
    const { task } = editor;
    if (task.frame) task.frame.gold = (await callTask(task, "gold/", "POST", { gold: !task.frame.gold })).gold;
    editor.refresh();
  }

  return {
    Draw: {
      draw: {
        label: "Start or stop drawing",
        keys: ["N"],
        run: () => editor.use(editor.isDrawing ? "select" : editor.lastDrawn),
        when: canEdit,
      },
      body: tool("body", "1", "Draw body boxes"),
      head_shoulder: tool("head_shoulder", "2", "Draw head-shoulder boxes"),
      head: tool("head", "3", "Draw head boxes"),
      point: tool("point", "4", "Click head points"),
      ignored: tool("ignored", "5", "Draw ignored regions"),
      "take-offer": {
        label: "Use a head point for a box that is too small",
        keys: ["Enter"],
        run: () => edits.takeOffer(editor),
        when: () => editor.offer,
      },
      nobody: {
        label: "Nobody here",
        keys: ["E"],
        run: () => edits.toggleNobody(editor),
        when: canEdit,
        pressed: () => editor.labels.nobody,
      },
      escape: {
        label: "Cancel, stop drawing, let go",
        keys: ["Escape"],
        shown: "Esc",
        run: () => letGo(editor, pointer),
      },
    },
    Proposals: {
      prelabel: { label: "Pre-label with the model", keys: ["P"], run: () => prelabel(editor), when: canAssist },
      carry: {
        label: "Carry the previous frame's people forward",
        keys: ["C"],
        run: () => carryForward(editor),
        when: canAssist,
      },
      accept: {
        label: "Accept, and go to the next proposal",
        keys: ["A"],
        run: () => edits.judge(editor, true),
        when: hasProposals,
      },
      reject: {
        label: "Reject, and go to the next proposal",
        keys: ["X"],
        run: () => edits.judge(editor, false),
        when: hasProposals,
      },
      "accept-all": {
        label: "Accept all proposals",
        keys: ["Shift+A"],
        run: () => edits.judge(editor, true, true),
        when: hasProposals,
      },
      "reject-all": {
        label: "Reject all proposals",
        keys: ["Shift+X"],
        run: () => edits.judge(editor, false, true),
        when: hasProposals,
      },
    },
    Edit: {
      select: { ...tool("select", "V", "Select, move and resize"), when: undefined },
      cycle: {
        label: "Next person; previous with Shift",
        keys: ["Tab", "Shift+Tab"],
        repeats: true,
        run: (key) => cycle(editor, key === "Tab" ? 1 : -1),
      },
      part: {
        label: "Take the person's next part in hand",
        keys: ["W"],
        run: () => edits.nextPart(editor),
        when: () => editor.held?.person,
      },
      all: {
        label: "Select everyone",
        keys: ["Ctrl+A"],
        run: () => editor.select(everyone().filter((id) => !editor.hidden.has(id))),
      },
      nudge: {
        label: "Nudge by 1 px, or 10 with Shift. With nothing selected, pan",
        keys: arrows("", "Shift+"),
        shown: "Arrows",
        repeats: true,
        run: (key) =>
          hasAny()
            ? edits.settle(editor, edits.moved(editor, stepOf(key)), `nudge ${[...editor.selected]}`)
            : view.panBy(stepOf(key, -30)),
      },
      stretch: {
        label: "Move the right or bottom edge",
        keys: arrows("Alt+", "Alt+Shift+"),
        shown: "Alt+Arrows",
        repeats: true,
        when: hasAny,
        run: (key) =>
          edits.settle(editor, edits.resized(editor, [1, 1], stepOf(key)), `stretch ${[...editor.selected]}`),
      },
      occluded: {
        label: "Occluded",
        keys: ["Q"],
        run: () => edits.toggleOccluded(editor),
        when: hasPeople,
        pressed: () => editor.selected.size > 0 && editor.chosen.every((person) => person.occluded),
      },
      link: {
        label: "Link the selected people, or give a part to the next one clicked",
        keys: ["G"],
        run: () => (editor.selected.size > 1 ? edits.link(editor) : editor.use("link")),
        when: hasPeople,
        pressed: () => editor.tool === "link",
      },
      unlink: { label: "Unlink the part in hand", keys: ["U"], run: () => edits.unlink(editor), when: hasParts },
      delete: {
        label: "Delete. A body box takes its person along",
        keys: ["Delete", "Backspace"],
        shown: "Del",
        run: () => edits.remove(editor),
        when: hasAny,
      },
      "delete-part": {
        label: "Delete only the part in hand",
        keys: ["Shift+Delete", "Shift+Backspace"],
        shown: "Shift+Del",
        run: () => edits.remove(editor, true),
        when: () => hasAny() && editor.held,
      },
      undo: {
        label: "Undo",
        keys: ["Ctrl+Z"],
        repeats: true,
        run: () => editor.sheet.undo(),
        when: () => editor.canEdit && editor.sheet.past.length,
      },
      redo: {
        label: "Redo",
        keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
        repeats: true,
        run: () => editor.sheet.redo(),
        when: () => editor.canEdit && editor.sheet.future.length,
      },
    },
    View: {
      "zoom-in": { label: "Zoom in", keys: ["+", "="], repeats: true, run: () => zoom(1.5) },
      "zoom-out": { label: "Zoom out", keys: ["-"], repeats: true, run: () => zoom(1 / 1.5) },
      fit: { label: "Show the whole frame", keys: ["0"], run: () => view.fit() },
      "zoom-to": {
        label: "Zoom to the selection",
        keys: ["Z"],
        run: () => view.zoomTo(hull(editor.chosen.map(extent))),
        when: () => editor.selected.size,
      },
      hide: {
        label: "Hide the selection, or else everyone",
        keys: ["H"],
        run: () => toggle(editor, editor.hidden, editor.selected.size ? [...editor.selected] : everyone()),
        pressed: () => allIn(editor.hidden),
      },
      lock: {
        label: "Lock the selection, or else everyone",
        keys: ["L"],
        run: () => toggle(editor, editor.locked, editor.selected.size ? [...editor.selected] : everyone()),
        pressed: () => allIn(editor.locked),
      },
      ...Object.fromEntries(KINDS.map(shownKind)),
    },
    Frames: {
      finish: {
        label: "Submit, or accept in review, and go on",
        keys: ["Ctrl+Enter"],
        run: () => workflow.finish(),
        when: () => !editor.old,
      },
      next: { label: "Next frame", keys: ["F"], run: () => workflow.step(1) },
      previous: { label: "Previous frame", keys: ["D"], run: () => workflow.step(-1) },
      skip: {
        label: "Leave this frame to someone else",
        keys: [],
        run: () => workflow.skip(),
        when: () =>
          editor.canEdit && (isVisit(editor.task) ? ["submitted"] : ["open", "returned"]).includes(editor.task.state),
      },
      comment: { ...tool("comment", "M", "Pin a comment"), when: () => editor.task.can_edit },
      return: {
        label: "Return to its author (leads)",
        keys: ["R"],
        run: () => workflow.sendBack(),
        when: () => editor.canEdit && editor.task.can_review && editor.task.state !== "waiting",
      },
      gold: {
        label: "Use as a hidden test",
        keys: [],
        run: toggleGold,
        when: () => editor.task.can_review && editor.task.state === "accepted",
        pressed: () => !!editor.task.frame?.gold,
      },
      save: { label: "Save now", keys: ["Ctrl+S"], run: () => editor.sheet.save() },
      guide: { label: "What to label", keys: ["I"], run: () => showTab("guide", true) },
      help: { label: "Keys and gestures", keys: ["?", "F1"], run: () => ask("#help") },
    },
  };
}
