/** Sends one file in chunks, and goes on by itself after a broken connection. */

import { api, ApiError } from "../api.js";
import { forget, keep } from "./kept-files.js";

/** @typedef {{url: string, review_url: string, local_start: string, time_source: string, time_note: string}} Recording */
/**
 * @typedef {object} Upload As the API gives it.
 * @property {string} id
 * @property {number} camera
 * @property {string} camera_name
 * @property {string} name
 * @property {number} size_bytes
 * @property {number} received_bytes
 * @property {string} fingerprint
 * @property {boolean} duplicate
 * @property {Recording | null} recording
 */
/** @typedef {"needs-camera" | "needs-file" | "waiting" | "sending" | "checking" | "offline" | "failed" | "refused" | "done"} State */

const SMALLEST_CHUNK = 2 ** 18;
const LARGEST_CHUNK = 2 ** 23;
const SAMPLE_BYTES = 2 ** 16;
const CHUNK_TIMEOUT_MS = 30_000;
const CHECKING_TIMEOUT_MS = 900_000;
const LONGEST_PAUSE_MS = 8000;
const PASSING_FAULTS = [0, 408, 429, 502, 503, 504];

/** Files take turns, so that the first can be analysed while the others arrive. */
let turn = Promise.resolve();

/**
 * Tells a file from others of its name and size, by FNV-1a of three samples. Plain HTTP has no crypto.subtle.
 * @param {File} file
 */
export async function fingerprint(file) {
  const starts = [0, Math.floor(file.size / 2), Math.max(file.size - SAMPLE_BYTES, 0)];
  const samples = await new Blob(starts.map((start) => file.slice(start, start + SAMPLE_BYTES))).arrayBuffer();
  const hash = new Uint8Array(samples).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return `${file.size}-${file.lastModified}-${hash >>> 0}`;
}

export class Transfer extends EventTarget {
  /** @type {State} */
  state = "needs-camera";
  /** @type {File | null} */
  file = null;
  /** @type {Upload | null} */
  upload = null;
  camera = 0;
  problem = "";
  bytesPerSecond = 0;
  #chunkBytes = SMALLEST_CHUNK;
  #cancelled = new AbortController();

  /** @param {string} listUrl */
  constructor(listUrl) {
    super();
    this.listUrl = listUrl;
  }

  get url() {
    return `${this.listUrl}${this.upload?.id}/`;
  }

  get underWay() {
    return ["waiting", "sending", "checking", "offline"].includes(this.state);
  }

  /** @param {State} state */
  become(state, problem = "") {
    [this.state, this.problem] = [state, problem];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {File} file */
  async send(file) {
    this.file = file;
    this.become("waiting");
    try {
      const json = { camera: this.camera, name: file.name, size_bytes: file.size, fingerprint: await fingerprint(file) };
      await this.#persist(async () => {
        this.upload = await (this.upload ? this.#call(this.url) : this.#call(this.listUrl, { method: "POST", json }));
      });
      // The first chunk goes at once, since it is often enough to refuse the file.
      if (!this.upload?.received_bytes) await this.#sendChunk(file);
      if (this.upload && !this.upload.recording) {
        keep(this.upload.id, file);
        this.become("waiting");
        const rest = turn.then(() => this.#sendRest(file));
        turn = rest.catch(() => {});
        await rest;
      }
      this.#end("done");
    } catch (error) {
      if (!this.#cancelled.signal.aborted) await this.#explain(error);
    }
  }

  /** Gives the upload up. A recording that it has made stays. */
  async cancel() {
    this.#cancelled.abort();
    if (this.upload && this.state !== "refused") await api(this.url, { method: "DELETE" }).catch(() => {});
    this.#end("refused");
  }

  /** @param {File} file */
  async #sendRest(file) {
    while (!this.upload?.recording) await this.#sendChunk(file);
  }

  /** @param {File} file */
  #sendChunk(file) {
    return this.#persist(async (again) => {
      if (again) this.upload = await this.#call(this.url);
      const offset = this.upload?.received_bytes ?? 0;
      // To fetch, a file that has gone looks like a connection that has. Reading it tells them apart.
      if (again) await file.slice(0, 1).arrayBuffer();
      const body = file.slice(offset, offset + this.#chunkBytes);
      const last = offset + body.size === file.size;
      this.become(last ? "checking" : "sending");
      const began = performance.now();
      this.upload = await this.#call(`${this.url}?offset=${offset}`, { method: "PUT", body }, last ? CHECKING_TIMEOUT_MS : undefined);
      const pace = (body.size * 1000) / (performance.now() - began);
      this.bytesPerSecond = 0.7 * (this.bytesPerSecond || pace) + 0.3 * pace;
      this.#chunkBytes = Math.round(Math.max(Math.min(pace, 4 * this.#chunkBytes, LARGEST_CHUNK), SMALLEST_CHUNK));
    });
  }

  /**
   * Repeats a step for as long as the connection is at fault, or the server is further on than we thought.
   * @param {(again: boolean) => Promise<void>} step
   */
  async #persist(step) {
    for (let failures = 0; ; failures++) {
      this.#cancelled.signal.throwIfAborted();
      try {
        return await step(failures > 0);
      } catch (error) {
        if (error instanceof ApiError && error.status === 409) continue;
        if (!(error instanceof ApiError && PASSING_FAULTS.includes(error.status))) throw error;
        this.#chunkBytes = SMALLEST_CHUNK;
        this.become("offline");
        await new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS)));
      }
    }
  }

  /**
   * @param {string} url
   * @param {RequestInit & {json?: unknown}} [options]
   * @returns {Promise<Upload>}
   */
  #call(url, options, timeoutMs = CHUNK_TIMEOUT_MS) {
    const signal = AbortSignal.any([this.#cancelled.signal, AbortSignal.timeout(timeoutMs)]);
    return api(url, { ...options, signal }).catch((error) => {
      throw error instanceof ApiError ? error : new ApiError("The connection broke.", 0);
    });
  }

  /** @param {unknown} error */
  async #explain(error) {
    if (!(error instanceof ApiError)) {
      return this.upload ? this.become("needs-file") : this.#end("refused", "This cannot be read. If it is a folder, drop the files in it.");
    }
    if (error.status === 404) return this.#end("refused", "The upload was given up, or refused. Add the file again.");
    if (error.status === 400 && (error.body?.refused || !this.upload)) return this.#end("refused", error.message);
    this.become("failed", error.message);
  }

  /** @param {State} state */
  #end(state, problem = "") {
    if (this.upload) forget(this.upload.id);
    this.become(state, problem);
  }
}
