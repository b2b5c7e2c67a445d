/** What the page was told by the server, and the shapes of the server's replies. */

import { api } from "../api.js";
import { find } from "../dom.js";

/** @import {Shape} from "./geometry.js" */
/** @import {Labels, Part} from "./people.js" */
/** @typedef {{id: number, author: string, text: string, x: number | null, y: number | null, resolved: boolean}} Comment */
/**
 * @typedef {object} Task One person's work on one frame.
 * @property {string} id
 * @property {string} url
 * @property {string} image
 * @property {number} width
 * @property {number} height
 * @property {{id: number, name: string, held_out: boolean}} dataset
 * @property {number} min_box_px
 * @property {string} size_rule
 * @property {number} revision
 * @property {Labels} labels
 * @property {string} state
 * @property {"label" | "review" | null} queue
 * @property {boolean} can_edit
 * @property {boolean} can_review
 * @property {string | null} previous
 * @property {string | null} next
 * @property {Comment[]} comments
 * @property {{name: string, author: string | null, gold: boolean, previous: number | null, next: number | null} | null} frame
 */
/** @typedef {{model: string, labels: Labels, boxes: Partial<Record<Part, Shape[]>>}} Detections */

/**
 * @type {{
 *   task: string, owner: string, rounding_px: number,
 *   urls: Record<"api" | "home" | "review" | "sign_in", string>,
 *   proportions: {layout: Record<string, Shape>, aspect_step: number, head_shares: number[]},
 * }}
 */
export const SETUP = JSON.parse(find("#setup", HTMLScriptElement).text);

const TIMEOUT_MS = 30_000; // A dropped network can leave a request unanswered for many minutes.

/** @type {(path: string, method?: string, json?: unknown) => Promise<any>} */
export const call = (path, method = "GET", json = undefined) =>
  api(SETUP.urls.api + path, { method, json, signal: AbortSignal.timeout(TIMEOUT_MS) });

/** @type {(task: {id: string}, path: string, method?: string, json?: unknown) => Promise<any>} */
export const callTask = (task, path, method, json) => call(`tasks/${task.id}/${path}`, method, json);
