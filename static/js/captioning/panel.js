/** The captions beside a recording or an incident. The server draws them, and this sends what is done to them. */

import { api, request } from "../api.js";
import { find, toast } from "../dom.js";

const REFRESH_MS = 1500;
const player = () => document.querySelector("video");

/** @type {(form: HTMLFormElement, editing: boolean) => void} */
function setEditing(form, editing) {
  for (const part of form.querySelectorAll("[data-reading]")) part.toggleAttribute("hidden", editing);
  find("[data-editing]", HTMLElement, form).hidden = !editing;
  find(editing ? "textarea" : "[data-edit]", HTMLElement, form).focus();
}

class CaptionPanel extends HTMLElement {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;

  constructor() {
    super();
    this.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target).closest("a, button");
      if (!(target instanceof HTMLElement)) return;
      const [form, video, { ask, t }] = [target.closest("form"), player(), target.dataset];
      if (ask) this.send(ask, "POST", { t: video?.currentTime ?? 0 });
      else if (form && "edit" in target.dataset) setEditing(form, true);
      else if (form && "reject" in target.dataset) this.send(form.dataset.caption ?? "", "DELETE");
      else if (t && video?.readyState) {
        event.preventDefault();
        video.currentTime = Number(t);
      }
    });
    this.addEventListener("submit", (event) => {
      event.preventDefault();
      const form = /** @type {HTMLFormElement} */ (event.target);
      this.send(form.dataset.caption ?? "", "PUT", { text: new FormData(form).get("text") });
    });
    this.addEventListener("reset", (event) => setEditing(/** @type {HTMLFormElement} */ (event.target), false));
    // The player's keys must not act on what is typed here.
    this.addEventListener("keydown", (event) => event.target instanceof HTMLTextAreaElement && event.stopPropagation());
  }

  connectedCallback() {
    this.keepUp();
  }

  /** @type {(url: string, method: string, json?: unknown) => Promise<void>} */
  async send(url, method, json) {
    try {
      await api(url, { method, json });
      await this.redraw();
      this.tabIndex = -1;
      this.focus({ preventScroll: true });
    } catch (error) {
      toast(/** @type {Error} */ (error).message, "error");
    }
  }

  async redraw(unlessEditing = false) {
    const card = find(".captions", HTMLElement, this);
    const html = await (await request(card.dataset.url ?? "")).text();
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".captions");
    const inUse = unlessEditing && this.querySelector("[data-editing]:not([hidden])");
    if (fresh && !inUse && !fresh.isEqualNode(card)) this.replaceChildren(fresh);
    this.keepUp();
  }

  keepUp() {
    clearTimeout(this.timer);
    if (!this.querySelector("[data-awaiting]")) return;
    this.timer = setTimeout(() => this.redraw(true).catch(() => this.keepUp()), REFRESH_MS);
  }
}

customElements.define("caption-panel", CaptionPanel);
