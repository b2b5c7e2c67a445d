/** Joins two sets of edits that were made to the same revision. */

import { same } from "./geometry.js";
import { isOnlyProposed, PARTS, partsOf, samePerson, withoutPart, withPart } from "./people.js";

/** @import {Shape} from "./geometry.js" */
/** @import {Id, Labels, Part, Person} from "./people.js" */

/** @type {(people: Person[]) => Map<Id, Person>} */
const byId = (people) => new Map(people.map((person) => [person.id, person]));

/** @type {(a: Person | undefined, b: Person, part: Part) => boolean} */
const samePart = (a, b, part) => same(a?.[part] ?? null, b[part]) && a?.origins[part] === b.origins[part];

/** @type {(base: Person | undefined, mine: Person, theirs: Person) => {person: Person, clash: boolean}} */
function mergePerson(base, mine, theirs) {
  let person = { ...theirs, occluded: mine.occluded === base?.occluded ? theirs.occluded : mine.occluded };
  let clash = false;
  for (const part of PARTS) {
    if (samePart(base, mine, part) || samePart(theirs, mine, part)) continue;
    const [shape, bothChanged] = [mine[part], !samePart(base, theirs, part)];
    clash ||= bothChanged && !same(shape, theirs[part]);
    if (shape) person = withPart(person, part, shape, mine.origins[part] ?? "drawn");
    else if (!bothChanged) person = withoutPart(person, part);
  }
  return { person, clash };
}

/**
 * Takes each change from the side that made it. An edit outlives a deletion. Where both sides changed one box, ours
 * is kept, and the person is named in `clashes`: theirs is safe in the revision that they saved.
 * @type {(base: Labels, mine: Labels, theirs: Labels) => {labels: Labels, clashes: Id[]}}
 */
export function merge(base, mine, theirs) {
  const [before, ours, others] = [base, mine, theirs].map((labels) => byId(labels.people));
  const [people, clashes] = [/** @type {Person[]} */ ([]), /** @type {Id[]} */ ([])];
  for (const [id, either] of byId([...theirs.people, ...mine.people])) {
    const [old, our, other] = [before.get(id), ours.get(id), others.get(id)];
    if (our && other) {
      const { person, clash } = mergePerson(old, our, other);
      if (partsOf(person).length) people.push(person);
      if (clash) clashes.push(id);
    } else if (!samePerson(old, either)) {
      people.push(either);
      if (old) clashes.push(id);
    }
  }
  /** @type {(labels: Labels, region: Shape) => boolean} */
  const has = (labels, region) => labels.ignored.some((other) => same(other, region));
  const ignored = [
    ...theirs.ignored.filter((region) => has(mine, region) || !has(base, region)),
    ...mine.ignored.filter((region) => !has(theirs, region) && !has(base, region)),
  ];
  const nobody = people.every(isOnlyProposed) && (mine.nobody === base.nobody ? theirs.nobody : mine.nobody);
  return { labels: { people, ignored, nobody }, clashes };
}

/**
 * Both sets of labels without the people whom they share, which is all that `merge` needs of them.
 * @type {(base: Labels, mine: Labels) => {base: Labels, mine: Labels}}
 */
export function differences(base, mine) {
  /** @type {(labels: Labels, others: Map<Id, Person>) => Labels} */
  const unlike = (labels, others) => ({
    ...labels,
    people: labels.people.filter((person) => !samePerson(person, others.get(person.id))),
  });
  return { base: unlike(base, byId(mine.people)), mine: unlike(mine, byId(base.people)) };
}
