/** The labels of one task: undo and redo, and saving them without losing anyone's work. */

import { ApiError } from "../api.js";
import { dropDraft, keepDraft, keptDrafts, ownKey } from "./drafts.js";
import { merge } from "./merge.js";
import { isOnlyProposed, newId, sameLabels } from "./people.js";
import { callTask } from "./server.js";

/** @import {Id, Labels} from "./people.js" */
/** @import {Task} from "./server.js" */
/** @typedef {"saved" | "saving" | "offline" | "signed-out" | "refused" | "taken"} SaveState */
/** @typedef {{author: string | null, theirs: number, kept: number | null, clashes: Id[]}} Conflict */

const SAVE_AFTER_MS = 700;
const RETRY_MS = 2000;
const UNDO_STEPS = 300;
const NOT_YOURS = "The frame is no longer yours, or someone else is signed in here.";

/** Sends "change" for its labels, "state" for its saving, and "conflict" with a `Conflict` as the detail. */
export class Sheet extends EventTarget {
  /** @type {Labels[]} */ past = [];
  /** @type {Labels[]} */ future = [];
  /** @type {SaveState} */ state = "saved";
  reason = "";
  /** Whether the browser holds whatever the server lacks. */
  kept = true;
  /** Time at work that the server has not been told of. */
  seconds = 0;
  /** @type {{labels: Labels, save_id: string} | null} */ #unanswered = null;
  /** @type {Promise<boolean> | null} */ #saving = null;
  #retry = 0;
  #waiting = false;
  #run = "";

  /** @param {Task} task */
  constructor(task) {
    super();
    this.task = task;
    this.base = task.labels;
    this.labels = task.labels;
  }

  get dirty() {
    return this.labels !== this.base || !!this.#unanswered;
  }

  /** Takes over what other tabs, living or dead, left unsaved. Returns whether any of it is news. */
  recover() {
    const drafts = keptDrafts(this.task.id);
    const results = drafts.map((draft) => {
      const result = merge(draft.base, draft.mine, this.labels);
      this.edit(result.labels);
      return result;
    });
    if (this.kept) for (const { key } of drafts) if (!this.dirty || key !== ownKey(this.task.id)) dropDraft(key);
    const clashes = results.flatMap((result) => result.clashes);
    if (clashes.length) this.#tell("conflict", { author: null, theirs: this.task.revision, kept: null, clashes });
    return this.dirty;
  }

  /**
   * @param {Labels} labels
   * @param {string} [run] Edits that follow each other with one name here, such as nudges, are undone together.
   */
  edit(labels, run = "") {
    if (sameLabels(labels, this.labels)) return;
    if (!run || run !== this.#run) this.past = [...this.past.slice(1 - UNDO_STEPS), this.labels];
    this.future = [];
    this.#show(labels.nobody && !labels.people.every(isOnlyProposed) ? { ...labels, nobody: false } : labels, run);
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  /** Gives up the edits that the server would not take. */
  discard() {
    this.#unanswered = null;
    this.edit(this.base);
    this.labels = this.base;
    this.#settle("saved");
  }

  /**
   * Builds on a revision that was saved elsewhere. Undo goes on taking back our edits only.
   * @param {number} revision
   * @param {Labels} theirs
   */
  rebase(revision, theirs) {
    const { labels, clashes } = merge(this.base, this.labels, theirs);
    for (const steps of [this.past, this.future]) {
      steps.forEach((step, index) => {
        steps[index] = merge(this.base, step, theirs).labels;
      });
    }
    this.task.revision = revision;
    this.base = theirs;
    this.#show(sameLabels(labels, theirs) ? theirs : labels);
    return clashes;
  }

  /**
   * Takes a fresh copy of the task. Edits on their way to the server meet any news there.
   * @param {Task} task
   */
  update(task) {
    const { revision, state } = this.task;
    const behind = task.revision < revision;
    Object.assign(this.task, task, { revision, state: behind ? state : task.state });
    if (this.state === "taken" && task.can_edit) this.state = "saved";
    if (!this.dirty && !behind) this.rebase(task.revision, task.labels);
  }

  /**
   * Makes an earlier revision the current one, as a step that can be undone.
   * @param {number} number
   */
  async restore(number) {
    /** @type {Task} */
    const task = await this.send(`revisions/${number}/restore/`);
    this.past.push(this.labels);
    this.task.revision = task.revision;
    this.base = task.labels;
    this.#show(task.labels);
  }

  /**
   * A call about this task that also reports the time spent on it.
   * @param {string} path
   * @param {object} [body]
   */
  async send(path, body = {}, method = "POST") {
    const { seconds } = this;
    const reply = await callTask(this.task, path, method, { base: this.task.revision, seconds, ...body });
    this.seconds -= seconds;
    this.task.state = reply?.state ?? this.task.state;
    return reply;
  }

  /** Saves now. Resolves to whether the server has everything. */
  save() {
    clearTimeout(this.#retry);
    this.#saving ??= this.#saveAll().finally(() => {
      this.#saving = null;
    });
    return this.#saving;
  }

  async #saveAll() {
    while (this.dirty) {
      // A save whose answer was lost may have gone through, so the very same is sent again before anything newer.
      this.#unanswered ??= { labels: this.labels, save_id: newId() };
      try {
        const { revision } = await this.send("labels/", this.#unanswered, "PUT");
        this.task.revision = revision;
        this.base = this.#unanswered.labels;
        this.#unanswered = null;
        this.#settle("saving");
      } catch (error) {
        if (!this.#overcome(error)) return false;
      }
    }
    if (this.state === "taken") return false;
    this.#settle("saved");
    return true;
  }

  /**
   * Returns whether saving can go on at once.
   * @param {unknown} error
   */
  #overcome(error) {
    const { status, body, message } = error instanceof ApiError ? error : new ApiError("", 0);
    if (status === 0 || status === 401 || status >= 500) {
      this.#settle(status === 401 ? "signed-out" : "offline", message);
      this.#retry = setTimeout(() => this.save(), RETRY_MS);
      return false;
    }
    const sent = this.#unanswered?.labels;
    this.#unanswered = null;
    if (body?.code === "conflict") {
      const news = !sameLabels(body.labels, this.labels) && !sameLabels(body.labels, this.base);
      const clashes = this.rebase(body.revision, body.labels);
      if (news) this.#tell("conflict", { author: body.author, theirs: body.revision, kept: body.kept, clashes });
      return true;
    }
    if (sent !== this.labels) return true;
    if (body?.code === "taken" && body.kept) {
      this.base = this.labels;
      this.lose(body.detail);
    } else this.#settle("refused", status === 404 ? NOT_YOURS : (body?.detail ?? message));
    return false;
  }

  /**
   * The frame has passed to someone else.
   * @param {string} reason
   */
  lose(reason) {
    this.task.can_edit = false;
    this.#settle("taken", reason);
    this.#tell("change");
  }

  /** @type {(from: Labels[], to: Labels[]) => void} */
  #step = (from, to) => {
    const labels = from.pop();
    if (!labels) return;
    to.push(this.labels);
    this.#show(labels);
  };

  /** @param {Labels} labels */
  #show(labels, run = "") {
    this.labels = labels;
    this.#run = run;
    const failing = this.state === "offline" || this.state === "signed-out";
    this.#settle(failing || this.state === "taken" ? this.state : this.dirty ? "saving" : "saved", this.reason);
    // Counted from the first unsaved edit, so that steady work cannot put saving off.
    if (!this.#waiting) {
      this.#waiting = true;
      setTimeout(() => {
        this.#waiting = false;
        this.save();
      }, SAVE_AFTER_MS);
    }
    this.#tell("change");
  }

  /** @param {SaveState} state */
  #settle(state, reason = "") {
    const { id, revision } = this.task;
    this.kept = !this.dirty || keepDraft(id, revision, this.base, this.labels);
    if (!this.dirty) dropDraft(ownKey(id));
    Object.assign(this, { state, reason });
    this.#tell("state");
  }

  /** @type {(name: string, detail?: Conflict) => boolean} */
  #tell = (name, detail) => this.dispatchEvent(new CustomEvent(name, { detail }));
}
