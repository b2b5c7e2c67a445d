/** Moving between frames, and handing them in. The frame that follows is fetched while this one is labelled. */

import { ApiError } from "../api.js";
import { find, toast } from "../dom.js";
import { askToSignIn, sheetFor } from "./desk.js";
import { judge, toggleNobody } from "./edits.js";
import { ask, counted, dismiss, notify } from "./notices.js";
import { hasProposal } from "./people.js";
import { call, callTask, SETUP } from "./server.js";

/** @import {Editor} from "./editor.js" */
/** @import {Task} from "./server.js" */
/** @typedef {{task: Task, picture: HTMLImageElement}} Loaded */

const RENEW_MS = 60_000;
const IDLE_AFTER_MS = 20_000; // A longer pause is not counted as time at work.

/** What is not needed for showing a frame waits for this, so as not to slow it. */
export const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** @type {(asked: Promise<Task | null>) => Promise<Loaded | null>} */
export async function load(asked) {
  const task = await asked;
  if (!task) return null;
  const picture = Object.assign(new Image(), { src: task.image });
  await picture.decode().catch(() => {
    throw new ApiError("The frame's image could not be loaded.", 0);
  });
  return { task, picture };
}

/** @type {(task: Task) => boolean} Whether a lead or one of the ML staff has opened it, outside the labelling queue. */
export const isVisit = (task) => task.queue !== "label";

/** @type {(id: number | null | undefined) => Promise<Task | null>} */
const visit = async (id) => (id ? call(`frames/${id}/task/`, "POST") : null);

export class Workflow {
  /** @type {() => Promise<Task | null>} */ #following = async () => null;
  /** @type {Promise<Loaded | null | undefined>} Undefined if it could not be fetched. */ #ahead =
    Promise.resolve(null);
  /** The queue must hear that a frame is done before it is asked for the next but one. */
  #handing = Promise.resolve(true);
  #reviewing = false;
  #busy = false;
  #activeAt = performance.now();

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    for (const name of ["pointermove", "pointerdown", "keydown", "wheel"]) {
      addEventListener(name, () => this.#countTime(), { capture: true, passive: true });
    }
    setInterval(() => this.#renew(), RENEW_MS);
  }

  /** @param {Loaded} loaded */
  open({ task, picture }) {
    if (task.id !== this.editor.task.id) dismiss("conflict");
    dismiss(`unsent-${task.id}`);
    const sheet = sheetFor(task);
    const queue = task.queue === "label" ? "next" : task.queue;
    const asking = { dataset: task.dataset.id, after: task.id };
    this.#reviewing = queue === "review";
    this.#following = () => (queue ? call(`queue/${queue}/`, "POST", asking) : visit(task.frame?.next));
    history.replaceState(null, "", task.url);
    this.editor.open(sheet, picture);
    this.#prefetch();
  }

  #prefetch() {
    const { dataset } = document.body;
    const following = this.#following;
    const ahead = Promise.all([afterPaint(), this.#handing])
      .then(() => load(following()))
      .catch(() => undefined);
    this.#ahead = ahead;
    dataset.ahead = "loading";
    ahead.then((loaded) => {
      if (ahead === this.#ahead) dataset.ahead = loaded ? "ready" : "none";
    });
  }

  /** A queue that was empty a while ago is asked again. */
  async #next() {
    return (await this.#ahead) ?? load(this.#following());
  }

  /** @param {1 | -1} way */
  step(way) {
    return this.#alone(async () => {
      const { task, sheet } = this.editor;
      sheet.save();
      const own = way > 0 ? task.next : task.previous;
      const ahead = way > 0 && !this.#reviewing ? await this.#next() : null;
      let loaded = ahead;
      if (isVisit(task)) loaded ??= await load(visit(way > 0 ? task.frame?.next : task.frame?.previous));
      else if (own && own !== ahead?.task.id) loaded = await load(callTask({ id: own }, ""));
      else if (ahead && ahead.task.id === task.previous)
        return toast("Submit or skip a frame to be given another.", "info");
      if (loaded) this.open(loaded);
      else toast(`There is no ${way > 0 ? "later" : "earlier"} frame to open.`, "info");
    });
  }

  /** Submits the frame, or for a lead accepts it, and goes on. */
  finish() {
    return this.#alone(async () => {
      const { task, canEdit } = this.editor;
      if (!canEdit) return this.editor.old ? undefined : this.#goOn();
      if (await this.#isComplete()) await this.#handIn(task.can_review ? "accept/" : "submit/");
    });
  }

  skip() {
    return this.#alone(() => this.#handIn("skip/"));
  }

  sendBack() {
    return this.#alone(async () => {
      const [text, pinned] = [
        find("#return-text", HTMLTextAreaElement),
        this.editor.task.comments.filter((one) => !one.resolved).length,
      ];
      text.required = !pinned;
      find("#return-pinned", HTMLElement).textContent = pinned
        ? `${counted(pinned, "open comment")} will go with it.`
        : "Say what is wrong. To point at a spot, cancel and pin a comment with M.";
      if ((await ask("#return")) === "return" && (await this.#handIn("return/", { text: text.value }))) text.value = "";
    });
  }

  /** Asks about whatever a person has yet to decide, so that nothing is accepted or dropped in silence. */
  async #isComplete() {
    const { editor } = this;
    const waiting = editor.labels.people.filter(hasProposal);
    if (waiting.length) {
      find("#undecided-count", HTMLElement).textContent = counted(waiting.length, "person has", "people have");
      const answer = await ask("#undecided");
      if (answer === "look") editor.goTo(waiting[0]);
      if (answer !== "accept" && answer !== "reject") return false;
      judge(editor, answer === "accept", true);
    }
    if (editor.labels.people.length || editor.labels.nobody) return true;
    if ((await ask("#empty")) !== "nobody") return false;
    toggleNobody(editor);
    return true;
  }

  /**
   * Opens the next frame without waiting for the server, if it is loaded and saving is going well. Should the
   * handing in then fail, the frame is still the user's, with its edits, and the queue gives it again.
   * @param {string} path
   * @param {object} [body]
   */
  async #handIn(path, body) {
    const { sheet } = this.editor;
    const seen = sheet.labels;
    const send = async () => {
      if (!(await sheet.save()))
        throw new ApiError("The frame stays unfinished, because your edits are not saved yet.", 0);
      if (sheet.labels !== seen) throw new ApiError("Someone else's edits have just come in. Look them over.", 0);
      await sheet.send(path, body);
      return true;
    };
    const early = ["saved", "saving"].includes(sheet.state) && (await this.#ahead);
    if (!early) return (await send()) && this.#goOn().then(() => true);
    const reopen = () =>
      this.#alone(() => load(callTask(sheet.task, "")).then((loaded) => loaded && this.open(loaded)));
    this.#handing = afterPaint()
      .then(send)
      .catch((error) => {
        notify(`unsent-${sheet.task.id}`, "warning", `The previous frame was not handed in. ${error.message}`, {
          "Open it": reopen,
        });
        return false;
      });
    this.open(early);
    return this.#handing;
  }

  async #goOn() {
    const { task } = this.editor;
    const loaded = await this.#next();
    if (loaded) this.open(loaded);
    else if (this.#reviewing || !isVisit(task)) location.assign(this.#reviewing ? SETUP.urls.review : SETUP.urls.home);
    else {
      toast("That was the dataset's last frame.", "info");
      this.editor.refresh();
    }
  }

  /**
   * Runs one step at a time, so that a second key press cannot hand in a frame that nobody has seen.
   * @param {() => Promise<unknown>} work
   */
  async #alone(work) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await work();
    } catch (error) {
      this.report(error);
    } finally {
      this.#busy = false;
    }
  }

  /** @param {unknown} error */
  report(error) {
    const { sheet } = this.editor;
    if (error instanceof DOMException && error.name === "TimeoutError")
      return toast("The server did not answer.", "error");
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 401) askToSignIn();
    else if (error.body?.code === "taken") sheet.lose(error.body.detail);
    else if (error.body?.code === "conflict") {
      sheet.rebase(error.body.revision, error.body.labels);
      notify(
        "conflict",
        "warning",
        `${error.body.author ?? "Someone"} has just changed this frame. Look it over, then try again.`,
        { OK() {} },
      );
    } else toast(error.message, "error");
  }

  #countTime() {
    const [now, { sheet }] = [performance.now(), this.editor];
    if (now - this.#activeAt < IDLE_AFTER_MS) sheet.seconds += (now - this.#activeAt) / 1000;
    this.#activeAt = now;
  }

  /** Keeps both claims for as long as someone is at work. */
  async #renew() {
    const { sheet } = this.editor;
    if (this.#busy || !sheet.task.can_edit || sheet.dirty || performance.now() - this.#activeAt > RENEW_MS) return;
    try {
      await sheet.send("renew/");
      if (sheet === this.editor.sheet) this.#prefetch();
    } catch (error) {
      if (error instanceof ApiError && error.body?.code === "taken") sheet.lose(error.body.detail);
    }
  }
}
