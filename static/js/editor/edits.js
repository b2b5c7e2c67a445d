/** What a gesture, key or button does to the labels. */

import { toast } from "../dom.js";
import { completed, headFrom, isSmall, ownerOf, withinLimit } from "./anatomy.js";
import { clipped, hull, same, shifted, sides, stepWithin, stretched, tidy } from "./geometry.js";
import * as people from "./people.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Editor, Item, Kind} from "./editor.js" */
/** @import {Grip, Shape} from "./geometry.js" */
/** @import {Labels, Part, Person} from "./people.js" */

const { changing, placing, withPart, withoutPart } = people;

/**
 * Adds what was drawn to the person whom it fits, unless it is to start a new person or go to the selected one.
 * @type {(editor: Editor, kind: Kind, shape: Shape, to?: "new" | "selected") => void}
 */
export function draw(editor, kind, shape, to) {
  const { labels, task } = editor;
  if (kind === "ignored") {
    editor.edit({ ...labels, ignored: [...labels.ignored, shape] });
    editor.select([], null, labels.ignored.length);
    return;
  }
  const open = labels.people.filter(({ id }) => !editor.locked.has(id) && !editor.hidden.has(id));
  const chosen = to === "selected" && editor.selected.size === 1 && open.find(({ id }) => editor.selected.has(id));
  const owner = chosen || (to === "new" ? undefined : ownerOf(open, kind, shape, editor.selected));
  if (isSmall(shape, task)) {
    editor.offer = { kind, shape, owner: owner?.id };
    editor.refresh();
    return;
  }
  let person = withPart(owner ?? people.newPerson(), kind, shape, "drawn");
  const firstBox = kind !== "point" && !people.BOX_PARTS.some((part) => owner?.[part]);
  if (firstBox && editor.completing) person = completed(person, labels.people, task, editor.seen);
  editor.edit(placing(labels, person));
  editor.select([person.id], kind);
}

/**
 * Puts a head point in place of the box that was too small.
 * @param {Editor} editor
 */
export function takeOffer(editor) {
  const { offer, labels } = editor;
  if (!offer) return;
  editor.offer = null;
  let person = labels.people.find(({ id }) => id === offer.owner) ?? people.newPerson();
  if (offer.resized) person = withoutPart(person, offer.kind);
  if (!people.isSettled(person, "head")) {
    person = withPart(person, "point", clipped(headFrom(offer.kind, offer.shape).at, editor.task), "drawn");
  }
  editor.edit(placing(labels, person));
  editor.select([person.id], "point");
}

/** @type {(labels: Labels, item: Item, shape: Shape) => Labels} */
function reshaped(labels, { kind, person, region = 0 }, shape) {
  if (person && kind !== "ignored") return placing(labels, withPart(person, kind, shape, "drawn"));
  return { ...labels, ignored: labels.ignored.with(region, tidy(shape)) };
}

/**
 * The item in hand, as the labels have it and not as a drag is showing it.
 * @param {Editor} editor
 */
function inHand(editor) {
  const item = editor.heldIn(editor.labels);
  return item?.person && editor.locked.has(item.person.id) ? undefined : item;
}

/**
 * The labels with the selection moved. A body box stands for its person, and takes their other parts along.
 * @type {(editor: Editor, step: Point, alone?: boolean) => Labels}
 */
export function moved(editor, step, alone = false) {
  const { labels, task, unlocked, part } = editor;
  const item = inHand(editor);
  if (item && (item.kind === "ignored" || alone || (part && part !== "body"))) {
    return reshaped(labels, item, shifted(item.shape, stepWithin(item.shape, step, task)));
  }
  const moving = labels.people.filter(({ id }) => unlocked.has(id));
  if (!moving.length) return labels;
  const within = stepWithin(hull(moving.map(people.extent)), step, task);
  return within.some(Boolean) ? changing(labels, unlocked, (person) => people.movedWhole(person, within)) : labels;
}

/** @type {(editor: Editor, grip: Grip, step: Point) => Labels} */
export function resized(editor, grip, step) {
  const item = inHand(editor);
  if (!item || item.kind === "point") return editor.labels;
  const box = clipped(stretched(item.shape, grip, step), editor.task);
  return same(box, item.shape) ? editor.labels : reshaped(editor.labels, item, box);
}

/**
 * Keeps a move or a resize, unless it leaves a box under the limit, for which a head point is offered instead.
 * A box that was imported small may still be moved.
 * @type {(editor: Editor, labels: Labels, run?: string) => void}
 */
export function settle(editor, labels, run) {
  const [before, after] = [inHand(editor), editor.heldIn(labels)];
  editor.preview = null;
  if (before && after && after.kind !== "point") {
    const wasProposed = before.person && after.kind !== "ignored" && people.isProposed(before.person, after.kind);
    const isLabel = after.person && after.kind !== "ignored" && people.isSettled(after.person, after.kind);
    const isNew = wasProposed || !same(sides(before.shape), sides(after.shape));
    if (after.kind !== "ignored" && isLabel && isNew && isSmall(after.shape, editor.task)) {
      editor.offer = { kind: after.kind, shape: after.shape, owner: after.person?.id, resized: true };
    }
    if (editor.offer || Math.min(...sides(after.shape)) <= 0) labels = editor.labels;
  }
  editor.edit(labels, run);
  editor.refresh();
}

/**
 * Deletes the selection. As in a move, a body box stands for its person unless it is to go `alone`.
 * @param {Editor} editor
 */
export function remove(editor, alone = false) {
  const { labels, region, unlocked } = editor;
  const part = alone ? editor.held?.kind : editor.part === "body" ? null : editor.part;
  if (region !== null) editor.edit({ ...labels, ignored: labels.ignored.toSpliced(region, 1) });
  else
    editor.edit(
      changing(labels, unlocked, (person) => (part && part !== "ignored" ? withoutPart(person, part) : null)),
    );
  editor.select(editor.selected);
}

/** @param {Editor} editor */
export function nextPart(editor) {
  const { person, kind } = editor.held ?? {};
  const parts = person ? editor.shownParts(person) : [];
  editor.select(editor.selected, parts[(parts.indexOf(/** @type {Part} */ (kind)) + 1) % parts.length]);
}

/** @param {Editor} editor */
export function toggleOccluded(editor) {
  const occluded = !editor.chosen.every((person) => person.occluded);
  editor.edit(changing(editor.labels, editor.unlocked, (person) => ({ ...person, occluded })));
}

/**
 * Makes a person of their own out of the part in hand.
 * @param {Editor} editor
 */
export function unlink(editor) {
  const { kind, shape, person } = inHand(editor) ?? {};
  if (!person || !kind || !shape || kind === "ignored") return;
  const part = withPart(people.newPerson(), kind, shape, person.origins[kind] ?? "drawn");
  editor.edit(placing(editor.labels, withoutPart(person, kind), part));
  editor.select([part.id], kind);
}

/**
 * Makes one person of those selected, or gives the selection to `target`: the part in hand, or else all of it.
 * @type {(editor: Editor, target?: Person) => void}
 */
export function link(editor, target) {
  const givers = editor.chosen.filter(({ id }) => !editor.locked.has(id) && id !== target?.id);
  const only = target && editor.part;
  /** @type {(person: Person, given: boolean) => Person} */
  const split = (person, given) =>
    people.PARTS.filter((part) => (!only || part === only) !== given).reduce(withoutPart, person);
  const gifts = givers.map((person) => ({ ...split(person, true), occluded: person.occluded && !only }));
  const all = target ? [target, ...gifts] : gifts;
  if (all.length < 2) return;
  const one = people.joined(all);
  if (typeof one === "string")
    return toast(`A person has only one ${people.NAMES[one]}. Delete or unlink one of them first.`, "warning");
  const rest = changing(editor.labels, new Set(givers.map(({ id }) => id)), (person) => split(person, false));
  editor.edit(placing(rest, one));
  editor.select([one.id]);
}

/**
 * Accepts or rejects the proposals of the selected people, and moves on to the next. With `all`, everyone's.
 * @type {(editor: Editor, accept: boolean, all?: boolean) => void}
 */
export function judge(editor, accept, all = false) {
  const { labels, selected, task } = editor;
  const place = labels.people.findLastIndex(({ id }) => selected.has(id));
  const verdict = accept
    ? (/** @type {Person} */ person) => people.accepted(withinLimit(person, task))
    : people.rejected;
  const next = [...labels.people.slice(place + 1), ...labels.people.slice(0, place + 1)].find(
    (person) => people.hasProposal(person) && !selected.has(person.id),
  );
  editor.edit(changing(labels, all ? null : selected, verdict));
  if (next && !all) editor.goTo(next);
}

/** @param {Editor} editor */
export function toggleNobody(editor) {
  const { labels } = editor;
  if (labels.people.every(people.isOnlyProposed)) editor.edit({ ...labels, people: [], nobody: !labels.nobody });
  else toast("This frame has people. Delete them first if there is nobody here.", "warning");
}
