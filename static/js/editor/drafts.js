/** Edits that the server does not have yet, kept in the browser for each person, task and tab. */

import { differences } from "./merge.js";
import { newId } from "./people.js";
import { SETUP } from "./server.js";

/** @import {Labels} from "./people.js" */
/** @typedef {{key: string, task: string, revision: number, base: Labels, mine: Labels, at: number}} Draft */

// Local storage, since its writes are done before the tab can die, and those of IndexedDB are not.
const PREFIX = `crowdlens.draft.1.${SETUP.owner}.`;
const TAB = newId();

/** @type {(task: string) => string} */
export const ownKey = (task) => `${PREFIX}${task}.${TAB}`;

/**
 * Returns whether the browser did as it was asked. It refuses when its storage is full or switched off.
 * @param {() => void} write
 */
function stored(write) {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}

/** @type {(task: string, revision: number, base: Labels, mine: Labels) => boolean} */
export function keepDraft(task, revision, base, mine) {
  const draft = { task, revision, ...differences(base, mine), at: Date.now() };
  return stored(() => localStorage.setItem(ownKey(task), JSON.stringify(draft)));
}

/** @type {(key: string) => boolean} */
export const dropDraft = (key) => stored(() => localStorage.removeItem(key));

/** This person's drafts from any tab, oldest first. */
export function keptDrafts(task = "") {
  /** @type {Draft[]} */
  const drafts = [];
  stored(() => {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + task))) {
      stored(() => drafts.push({ ...JSON.parse(localStorage[key]), key }));
    }
  });
  return drafts.sort((a, b) => a.at - b.at);
}

/** @type {(name: string, value: string) => boolean} */
export const remember = (name, value) =>
  stored(() => localStorage.setItem(`crowdlens.editor.${SETUP.owner}.${name}`, value));

/** @param {string} name */
export function remembered(name) {
  let value = /** @type {string | null} */ (null);
  stored(() => {
    value = localStorage.getItem(`crowdlens.editor.${SETUP.owner}.${name}`);
  });
  return value;
}
