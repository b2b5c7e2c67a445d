/** Labels, and changes to them. Nothing is changed in place, so undo and autosave only keep references. */

import { hull, same, shifted, tidy } from "./geometry.js";

/** @import {Shape} from "./geometry.js" */
/** @import {Point} from "../footage/geometry.js" */
/** @typedef {"body" | "head_shoulder" | "head" | "point"} Part */
/** @typedef {string | number} Id */
/** @typedef {"drawn" | "accepted" | "imported" | "model"} Origin */
/**
 * @typedef {Record<Part, Shape | null> & {
 *   id: Id, occluded: boolean, track: number | null, origins: Partial<Record<Part, Origin>>,
 * }} Person
 */
/** @typedef {{people: Person[], ignored: Shape[], nobody: boolean}} Labels */

/** @type {Part[]} From the largest to the smallest. */
export const PARTS = ["body", "head_shoulder", "head", "point"];
export const BOX_PARTS = PARTS.slice(0, 3);
export const NAMES = { body: "body", head_shoulder: "head-shoulder", head: "head", point: "head point" };

/** @type {Labels} */
export const NO_LABELS = { people: [], ignored: [], nobody: false };

/** Random, so that people added in two tabs never share an id. */
export const newId = () => Math.random().toString(36).slice(2, 12);

/** @type {() => Person} */
export const newPerson = () => ({
  id: newId(),
  body: null,
  head_shoulder: null,
  head: null,
  point: null,
  occluded: false,
  track: null,
  origins: {},
});

/** @type {(person: Person) => Part[]} */
export const partsOf = (person) => PARTS.filter((part) => person[part]);

/** @type {(person: Person, part: Part) => Shape} */
export const shapeOf = (person, part) => /** @type {Shape} */ (person[part]);

/** @type {(person: Person) => Shape} */
export const extent = (person) => hull(partsOf(person).map((part) => shapeOf(person, part)));

/** @type {(person: Person, part: Part) => boolean} */
export const isProposed = (person, part) => person.origins[part] === "model";

/** @type {(person: Person, part: Part) => boolean} */
export const isSettled = (person, part) => !!person[part] && !isProposed(person, part);

/** @type {(person: Person) => boolean} */
export const hasProposal = (person) => PARTS.some((part) => isProposed(person, part));

/** @type {(person: Person) => boolean} */
export const isOnlyProposed = (person) => !PARTS.some((part) => isSettled(person, part));

/** @type {(person: Person, part: Part) => Person} */
export function withoutPart(person, part) {
  const { [part]: _, ...origins } = person.origins;
  return { ...person, [part]: null, origins };
}

/**
 * A head box and a head point say the same thing, so each replaces the other.
 * @type {(person: Person, part: Part, shape: Shape, origin: Origin) => Person}
 */
export function withPart(person, part, shape, origin) {
  const rest = part === "head" || part === "point" ? withoutPart(withoutPart(person, "head"), "point") : person;
  return { ...rest, [part]: tidy(shape), origins: { ...rest.origins, [part]: origin } };
}

/** @type {(person: Person) => Person} */
export function accepted(person) {
  const origins = { ...person.origins };
  for (const part of PARTS) if (isProposed(person, part)) origins[part] = "accepted";
  return hasProposal(person) ? { ...person, origins } : person;
}

/** @type {(person: Person) => Person} */
export const rejected = (person) => PARTS.filter((part) => isProposed(person, part)).reduce(withoutPart, person);

/**
 * The whole person moved. That is no verdict on their proposals, which stay proposals.
 * @type {(person: Person, step: Point) => Person}
 */
export function movedWhole(person, step) {
  const moved = { ...person, origins: { ...person.origins } };
  for (const part of partsOf(person)) {
    moved[part] = tidy(shifted(shapeOf(person, part), step));
    if (!isProposed(person, part)) moved.origins[part] = "drawn";
  }
  return moved;
}

/**
 * Changes the people with these ids, or everyone. A person left with no part is gone.
 * @type {(labels: Labels, ids: Set<Id> | null, change: (person: Person) => Person | null) => Labels}
 */
export function changing(labels, ids, change) {
  const people = labels.people.flatMap((person) => {
    if (ids && !ids.has(person.id)) return [person];
    const next = change(person);
    return next && partsOf(next).length ? [next] : [];
  });
  return { ...labels, people };
}

/**
 * Adds people, or replaces those with the same ids.
 * @type {(labels: Labels, ...people: Person[]) => Labels}
 */
export function placing(labels, ...people) {
  const byId = new Map([...labels.people, ...people].map((person) => [person.id, person]));
  return { ...labels, people: [...byId.values()] };
}

/**
 * One person from several, or the part of which they have two. A proposal gives way to a label.
 * @type {(people: Person[]) => Person | Part}
 */
export function joined(people) {
  let one = { ...people[0], occluded: people.some((person) => person.occluded) };
  for (const other of people.slice(1)) {
    one.track ??= other.track;
    for (const part of partsOf(other)) {
      if (isSettled(one, part) && isSettled(other, part)) return part;
      const rival = part === "point" && one.head ? "head" : part === "head" && one.point ? "point" : part;
      const loses = isProposed(other, part) ? one[rival] : part === "point" && isSettled(one, "head");
      if (!loses) one = withPart(one, part, shapeOf(other, part), other.origins[part] ?? "drawn");
    }
  }
  return one;
}

/** @type {(a: Person | undefined, b: Person | undefined) => boolean} */
export const samePerson = (a, b) =>
  a === b ||
  (!!a &&
    !!b &&
    a.occluded === b.occluded &&
    PARTS.every((part) => same(a[part], b[part]) && a.origins[part] === b.origins[part]));

/** @type {(a: Labels, b: Labels) => boolean} */
export const sameLabels = (a, b) =>
  a === b ||
  (a.nobody === b.nobody &&
    a.ignored.length === b.ignored.length &&
    a.people.length === b.people.length &&
    a.ignored.every((region, index) => same(region, b.ignored[index])) &&
    a.people.every((person, index) => person.id === b.people[index].id && samePerson(person, b.people[index])));
