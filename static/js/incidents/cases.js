import { toast } from "../dom.js";

/**
 * @typedef {object} Case An incident as it stands, with the parts of the page that show it.
 * @property {number} id
 * @property {string} page
 * @property {string} verdict
 * @property {number | null} assignee
 * @property {number} revision
 * @property {import("../review/types.js").Clip} clip
 * @property {{row: string, about: string, history: string}} html
 */

/**
 * @param {number} id
 * @param {boolean} quietly
 * @returns {Promise<Case | null>}
 */
export async function fetchCase(id, quietly = false) {
  const response = await fetch(`/incidents/${id}/parts/`).catch(() => null);
  if (response?.ok && !response.redirected) return response.json();
  const cause = response?.redirected ? "You have been signed out." : response ? "It may have been deleted." : "The server cannot be reached.";
  if (!quietly) toast(`The incident could not be loaded. ${cause}`, "error");
  return null;
}
