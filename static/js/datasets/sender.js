/** Sends an upload's files, a few at a time, and goes on by itself after a broken connection. */

import { api, ApiError } from "../api.js";

const CHUNK_BYTES = 2 ** 22;
const AT_ONCE = 3;
const LONGEST_PAUSE_MS = 8000;
const PASSING_FAULTS = [0, 408, 429, 502, 503, 504];

/** It sends a "change" event whenever a count changes. */
export class Sender extends EventTarget {
  files = 0;
  sentFiles = 0;
  bytes = 0;
  sentBytes = 0;
  offline = false;
  /** @type {string[]} */
  problems = [];
  /** What was last sent under each name, which tells the same file again from another of its name. @type {Map<string, string>} */
  #names = new Map();

  /**
   * @param {string} url of the upload
   * @param {import("./dropped.js").Found[]} found
   */
  async send(url, found) {
    /** @type {[string, File][]} */
    const waiting = [];
    for (const { name, read } of found) {
      const file = await read().catch(() => null);
      const free = file && this.#nameFor(name, file);
      if (!file) this.problems.push(`${name} cannot be read.`);
      if (!file || !free) continue;
      waiting.push([free, file]);
      this.files += 1;
      this.bytes += file.size;
    }
    const queue = waiting.values();
    const work = async () => {
      for (const [name, file] of queue) await this.#sendFile(url, name, file);
    };
    this.dispatchEvent(new Event("change"));
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }

  /**
   * Null for a file that has been sent. A CSV replaces one of its name, and any other file gets a number.
   * @param {string} name
   * @param {File} file
   */
  #nameFor(name, file) {
    const identity = `${file.size} ${file.lastModified}`;
    let free = name;
    for (let number = 2; this.#names.has(free) && !/\.[ct]sv$/i.test(name); number++) {
      if (this.#names.get(free) === identity) return null;
      free = name.replace(/(\.[^./]*)?$/, ` (${number})$1`);
    }
    this.#names.set(free, identity);
    return free;
  }

  /**
   * @param {string} url
   * @param {string} name
   * @param {File} file
   */
  async #sendFile(url, name, file) {
    let offset = 0;
    try {
      do {
        // Reading first tells a file that has gone from a connection that has.
        const body = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
        const query = new URLSearchParams({ name, size_bytes: String(file.size), offset: String(offset) });
        await this.#persist(() => api(`${url}files/?${query}`, { method: "PUT", body }));
        offset += body.byteLength;
        this.sentBytes += body.byteLength;
        this.dispatchEvent(new Event("change"));
      } while (offset < file.size);
      this.sentFiles += 1;
    } catch (error) {
      this.problems.push(`${name}: ${error instanceof ApiError ? error.message : "It cannot be read."}`);
      this.#names.delete(name);
      this.files -= 1;
      this.bytes -= file.size;
      this.sentBytes -= offset;
    }
    this.dispatchEvent(new Event("change"));
  }

  /** @param {() => Promise<unknown>} step */
  async #persist(step) {
    for (let failures = 0; ; failures++) {
      try {
        await step();
        this.offline = false;
        return;
      } catch (error) {
        if (!(error instanceof ApiError && PASSING_FAULTS.includes(error.status))) throw error;
        this.offline = true;
        this.dispatchEvent(new Event("change"));
        await new Promise((resolve) => setTimeout(resolve, Math.min(500 * 2 ** failures, LONGEST_PAUSE_MS)));
      }
    }
  }
}
