/** How the parts of a person fit together: whose a new part is, and where their other parts are likely to be. */

import { clamp, distance } from "../footage/geometry.js";
import { best, clipped, holds, iou, middle, sides } from "./geometry.js";
import {
  BOX_PARTS,
  isOnlyProposed,
  isSettled,
  newId,
  PARTS,
  partsOf,
  placing,
  shapeOf,
  withoutPart,
  withPart,
} from "./people.js";
import { SETUP } from "./server.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Shape} from "./geometry.js" */
/** @import {Id, Labels, Part, Person} from "./people.js" */
/** @import {Detections, Task} from "./server.js" */
/** @typedef {{at: Point, height: number}} Head Its height is NaN where only a point is known. */

const { layout, aspect_step: aspectStep, head_shares: headShares } = SETUP.proportions;
const POINT_REACH_PX = 5;
const SAME_HEAD = 0.8; // in head heights
const AGREE_IOU = 0.3;
const SAME_BOX_IOU = 0.5;

/** @type {(box: Shape) => number} */
export const longerSide = (box) => Math.max(...sides(box)) + SETUP.rounding_px;

/** @type {(shape: Shape, task: Task) => boolean} */
export const isSmall = (shape, task) => shape.length === 4 && longerSide(shape) < task.min_box_px;

/** @type {(part: Part, shape: Shape) => Head} */
export function headFrom(part, shape) {
  const [[x, y], [wide, high]] = [middle(shape), sides(shape)];
  if (part === "point") return { at: [x, y], height: Number.NaN };
  const share =
    part === "body"
      ? headShares[clamp(Math.round(wide / high / aspectStep), 0, headShares.length - 1)]
      : 1 / sides(layout[part])[1];
  return { at: [x, shape[1] - layout[part][1] * high * share], height: high * share };
}

/** @type {(person: Person) => Head} From the smallest part, which places it best. */
export function headOf(person) {
  const heads = partsOf(person).map((part) => headFrom(part, shapeOf(person, part)));
  return { at: heads[heads.length - 1].at, height: heads.findLast((head) => head.height)?.height ?? Number.NaN };
}

/** @type {(a: Head, b: Head) => number} In head heights. Infinite if their sizes are too unlike. */
function apart(a, b) {
  if (Math.abs(Math.log2(a.height / b.height)) > 1.2) return Number.POSITIVE_INFINITY;
  return distance(a.at, b.at) / (Math.max(a.height || 0, b.height || 0) || POINT_REACH_PX);
}

/**
 * The person whom a newly drawn part completes, or whose proposal it replaces.
 * @type {(people: Person[], part: Part, shape: Shape, selected: Set<Id>) => Person | undefined}
 */
export function ownerOf(people, part, shape, selected) {
  const head = headFrom(part, shape);
  /** @param {Person} person */
  function fit(person) {
    if (isSettled(person, part) || (part === "point" && isSettled(person, "head"))) return -1;
    const rival = part === "point" ? null : person[part];
    // Someone whom the model missed must not take the place of a proposed neighbour.
    if (rival && isOnlyProposed(person)) return iou(rival, shape) - AGREE_IOU;
    const gap = apart(head, headOf(person));
    const favoured = selected.has(person.id);
    if (gap <= SAME_HEAD) return SAME_HEAD - gap + (favoured ? 0.25 : 0);
    // Someone who leans or stoops has their head away from where proportions put it.
    const [x1, y1, x2, y2] = person.body ?? [0, 0, -1, -1];
    const leans = Number.isFinite(gap) && holds([x1, y1, x2, y1 + (y2 - y1) / 3], head.at);
    return part !== "body" && leans && (favoured || !(person.head || person.point)) ? 0 : -1;
  }
  return best(people, fit, 0);
}

/**
 * Without proposed boxes that are under the limit. A head point stands in for them.
 * @type {(person: Person, task: Task) => Person}
 */
export function withinLimit(person, task) {
  const small = BOX_PARTS.filter(
    (part) => person[part] && !isSettled(person, part) && isSmall(shapeOf(person, part), task),
  );
  const rest = small.reduce(withoutPart, person);
  return !small.length || rest.head || rest.point
    ? rest
    : withPart(rest, "point", clipped(headOf(person).at, task), "model");
}

/**
 * Proposes the boxes that a person lacks: the model's where it has one that fits, and otherwise by proportion.
 * @type {(person: Person, others: Person[], task: Task, seen?: Detections) => Person}
 */
export function completed(person, others, task, seen) {
  let whole = person;
  for (const part of BOX_PARTS.toReversed()) {
    if (whole[part] || (part === "head" && whole.point)) continue;
    const { at, height } = headOf(whole);
    let box = layout[part].map((value, index) => at[index % 2] + value * height);
    if (whole.body)
      box = [Math.max(box[0], whole.body[0]), Math.max(box[1], whole.body[1]), Math.min(box[2], whole.body[2]), box[3]];
    const expected = clipped(box, task);
    /** @param {Shape} found */
    function fit(found) {
      const overlap = holds(found, at) ? iou(found, expected) : 0;
      const taken = overlap && others.some((other) => other[part] && iou(shapeOf(other, part), found) > 0.8);
      return taken ? 0 : overlap;
    }
    // The model's boxes come surest first.
    const shape = seen?.boxes[part]?.find((found) => fit(found) >= AGREE_IOU) ?? expected;
    if (Math.min(...sides(shape)) >= 1) whole = withPart(whole, part, shape, "model");
  }
  return withinLimit(whole, task);
}

/** @type {(a: Person, b: Person, heads: [Head, Head]) => number} Above 0 if these are probably one person. */
function likeness(a, b, heads) {
  const gap = apart(...heads);
  const shared = BOX_PARTS.find((part) => a[part] && b[part]);
  if (!shared) return (SAME_HEAD - gap) / 2;
  const overlap = iou(shapeOf(a, shared), shapeOf(b, shared));
  return overlap - (gap < SAME_HEAD / 2 ? AGREE_IOU : SAME_BOX_IOU);
}

/**
 * Adds proposed people. One who is here already only gains the parts that they lack, and none is added inside an
 * ignored region.
 * @type {(labels: Labels, proposals: Person[], task: Task) => Labels}
 */
export function withProposals(labels, proposals, task) {
  const [here, theirs] = [labels.people.map(headOf), proposals.map(headOf)];
  const matches = proposals.flatMap((proposal, row) =>
    labels.people.flatMap((person, column) => {
      const near = Math.abs(theirs[row].at[0] - here[column].at[0]) < 3 * (here[column].height || 20);
      const score = near ? likeness(proposal, person, [theirs[row], here[column]]) : 0;
      return score > 0 ? [{ proposal, person, score }] : [];
    }),
  );
  const [used, changed] = [new Set(), /** @type {Person[]} */ ([])];
  for (const { proposal, person } of matches.sort((a, b) => b.score - a.score)) {
    if (used.has(proposal) || used.has(person)) continue;
    used.add(proposal).add(person);
    changed.push(filled(person, withinLimit(proposal, task)));
  }
  const ids = new Set(labels.people.map((person) => person.id));
  const added = proposals
    .filter((proposal, row) => !used.has(proposal) && !labels.ignored.some((region) => holds(region, theirs[row].at)))
    .map((proposal) => withinLimit({ ...proposal, id: ids.has(proposal.id) ? newId() : proposal.id }, task));
  return placing(labels, ...changed, ...added);
}

/** @type {(person: Person, proposal: Person) => Person} */
function filled(person, proposal) {
  const lacking = PARTS.filter(
    (part) => !(part === "head" || part === "point" ? person.head || person.point : person[part]),
  );
  const whole = lacking
    .filter((part) => proposal[part])
    .reduce((next, part) => withPart(next, part, shapeOf(proposal, part), "model"), person);
  if (!isOnlyProposed(person)) return whole;
  return { ...whole, occluded: person.occluded || proposal.occluded, track: person.track ?? proposal.track };
}
