import { api } from "../api.js";
import { find, toast } from "../dom.js";
import { TRANSPORT_KEYS } from "../review/transport.js";
import { fetchCase } from "./cases.js";
import { ClipPlayer } from "./clip.js";

/** @import {Actions} from "../review/keys.js" */
/** @import {Case} from "./cases.js" */

const POLL_MS = 5000;
export const DESK_KEYS = { ...TRANSPORT_KEYS, c: "confirm", x: "falseAlarm", r: "reopen", n: "note", a: "assign", m: "take", u: "undo" };

/** The incident in hand: its clip, what is known of it, and the means to judge it. */
export class Desk {
  element = find("#desk", HTMLElement);
  player = new ClipPlayer();
  id = 0;
  /** The revision of each incident that this person has been shown. @type {Map<number, number>} */
  seen = new Map();
  /** @type {Map<number, Case>} */
  #cases = new Map();
  /** @type {Map<number, string>} */
  #drafts = new Map();
  /** @type {Record<string, string>} */
  #html = {};
  #playing = 0;
  /** The incidents that were acted on, in order, for undoing. @type {number[]} */
  #steps = [];
  /** Changes go one at a time, so that they are undone in the order in which they were made. */
  #queue = Promise.resolve();

  /**
   * @param {object} on
   * @param {(found: Case) => void} [on.loaded]
   * @param {(verdict: string) => void} [on.judged]
   * @param {(id: number) => void} [on.returned] An undo or a refusal goes back to its incident.
   */
  constructor(on) {
    this.on = on;
    this.note = this.element.querySelector("textarea");
    this.assignee = /** @type {HTMLSelectElement | null} */ (this.element.querySelector("#assignee"));
    this.note?.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.note?.form?.requestSubmit();
    });
    this.note?.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#saveNote();
    });
    this.assignee?.addEventListener("change", () => {
      this.#decide({ assignee: Number(this.assignee?.value) || null });
      this.assignee?.blur();
    });
    setInterval(() => document.hidden || this.#queue.then(() => this.load(this.id, true)), POLL_MS);
  }

  /** @returns {Actions} */
  get actions() {
    const { note, assignee } = this;
    if (!note || !assignee) return this.player.actions;
    /** @type {(act: () => void) => Actions[string]} A key that is held down must not judge a whole list. */
    const once = (act) => (event) => (event instanceof KeyboardEvent && event.repeat) || act();
    return {
      ...this.player.actions,
      confirm: once(() => this.#judge("confirmed")),
      falseAlarm: once(() => this.#judge("false_alarm")),
      reopen: once(() => this.#decide({ verdict: "" })),
      take: once(() => this.#decide({ assignee: Number(this.element.dataset.user) })),
      undo: once(() => this.#undo()),
      undoHere: () => this.#undo(this.id),
      note: () => note.focus(),
      assign: () => {
        assignee.focus();
        assignee.showPicker?.();
      },
    };
  }

  /** @param {number} id */
  open(id) {
    if (this.note) {
      this.#drafts.set(this.id, this.note.value);
      this.note.value = this.#drafts.get(id) ?? "";
    }
    this.id = id;
    this.element.ariaBusy = "true";
    const known = this.#cases.get(id);
    if (known) this.take(known);
    this.load(id);
  }

  /** @param {number} id */
  async load(id, quietly = false) {
    const found = await fetchCase(id, quietly);
    if (found && found.revision >= (this.#cases.get(id)?.revision ?? 0)) this.take(found);
  }

  /** @param {Case} found */
  take(found) {
    this.#cases.set(found.id, found);
    this.seen.set(found.id, found.revision);
    this.on.loaded?.(found);
    if (found.id !== this.id) return;
    for (const name of /** @type {const} */ (["about", "history"])) {
      if (this.#html[name] === found.html[name]) continue;
      this.#html[name] = found.html[name];
      find(`#${name}`, HTMLElement).innerHTML = found.html[name];
    }
    for (const button of this.element.querySelectorAll("button")) {
      if (button.dataset.verdict) button.ariaPressed = String(button.dataset.verdict === found.verdict);
    }
    if (this.assignee && this.assignee !== document.activeElement) this.assignee.value = String(found.assignee ?? "");
    this.player.show(found.clip, this.#playing !== found.id);
    this.#playing = found.id;
    this.element.ariaBusy = "false";
  }

  /** @param {string} verdict */
  #judge(verdict) {
    this.#decide({ verdict });
    this.on.judged?.(verdict);
  }

  /** @param {{verdict: string} | {assignee: number | null}} wanted */
  #decide(wanted) {
    const { id } = this;
    const revision = this.seen.get(id);
    this.#send(id, async () => {
      const before = this.seen.get(id);
      const { review } = await api(`/api/incidents/${id}/review/`, { method: "PATCH", json: { ...wanted, revision } });
      if (review.revision !== before) this.#steps.push(id);
    });
  }

  #saveNote() {
    const [{ id, note }, text] = [this, this.note?.value.trim()];
    if (!note || !text) return;
    note.value = "";
    note.blur();
    this.#send(id, async () => {
      await api(`/api/incidents/${id}/notes/`, { method: "POST", json: { text } }).catch((error) => {
        this.#drafts.set(id, text);
        if (id === this.id) note.value = text;
        throw error;
      });
      this.#steps.push(id);
    });
  }

  /** @param {number} [chosen] Without it, the latest step on any incident. */
  #undo(chosen) {
    this.#queue.then(() => {
      const id = chosen ?? this.#steps.at(-1) ?? this.id;
      const step = this.#steps.lastIndexOf(id);
      if (step >= 0) this.#steps.splice(step, 1);
      this.on.returned?.(id);
      this.#send(id, () => api(`/api/incidents/${id}/undo/`, { method: "POST" }).then(() => toast("Undone.", "info")));
    });
  }

  /**
   * @param {number} id
   * @param {() => Promise<void>} change
   */
  #send(id, change) {
    this.#queue = this.#queue
      .then(change)
      .catch((error) => {
        toast(`Not saved. ${error.message}`, "error");
        this.on.returned?.(id);
      })
      .then(() => this.load(id, true));
  }
}
