import { find } from "../dom.js";
import { oncePerFrame } from "./canvas.js";
import { watchGestures } from "./gestures.js";

/** @import {Viewport} from "./viewport.js" */

/** @param {number} share */
export const percent = (share) => `${share * 100}%`;

/**
 * A canvas across a stretch of time, which zooms and pans, with a playhead and a read-out at the pointer.
 * Those two are elements, so playing repaints no chart. It sends a "view" event after each painting.
 */
export class Scrubber extends EventTarget {
  surface = find("#timeline", HTMLElement);
  canvas = find("#timeline canvas", HTMLCanvasElement);
  redraw = oncePerFrame(() => this.#draw());
  /** @type {number | null} */
  playhead = null;
  #line = find("#playhead", HTMLElement);
  #pointer = find("#pointer", HTMLElement);
  /** @type {{share: number, y: number} | null} */
  #hovered = null;

  /**
   * @param {Viewport} view
   * @param {object} parts
   * @param {() => void} parts.paint
   * @param {(t: number, y: number) => string[][]} parts.readout Rows of a name and a value.
   * @param {(t: number, y: number) => void} parts.click
   * @param {(from: number, to: number) => void} [parts.select] A drag with Shift.
   * @param {boolean} [parts.fixed] Leaves the wheel to scroll the page.
   */
  constructor(view, parts) {
    super();
    this.view = view;
    this.parts = parts;
    const { select, fixed } = parts;
    watchGestures(this.surface, {
      click: (share, y) => parts.click(view.timeAt(share), y),
      hover: (place) => this.#hover(place),
      select: select && ((from, to) => select(view.timeAt(from), view.timeAt(to))),
      pan: fixed ? undefined : (distance) => this.show(view.timeAt(distance)),
      zoom: fixed ? undefined : (factor, share) => this.zoom(factor, view.timeAt(share)),
    });
    new ResizeObserver(this.redraw).observe(this.surface);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.redraw);
  }

  /**
   * @param {number} from
   * @param {number} [span]
   */
  show(from, span) {
    this.view.show(from, span);
    this.redraw();
  }

  /** The time that zooming keeps in its place. */
  get focus() {
    return this.playhead !== null && this.view.holds(this.playhead) ? this.playhead : this.view.timeAt(0.5);
  }

  /**
   * @param {number} factor
   * @param {number} t
   */
  zoom(factor, t = this.focus) {
    this.view.zoom(factor, t);
    this.redraw();
  }

  /**
   * Playback turns the page, but leaves alone a view that was moved away from it.
   * @param {number} t
   * @param {string} spoken
   */
  follow(t, spoken) {
    const [{ view }, former] = [this, this.playhead ?? t];
    const follows = view.holds(former) || Math.abs(t - former) > 0.9;
    if (follows && !view.holds(t)) this.show(t - view.span / 10);
    this.playhead = t;
    Object.assign(this.surface, { ariaValueNow: t.toFixed(1), ariaValueText: spoken });
    this.#placePlayhead();
  }

  #placePlayhead() {
    this.#line.hidden = this.playhead === null;
    this.#line.style.left = percent(this.view.shareAt(this.playhead ?? 0));
  }

  /** @param {{share: number, y: number} | null} place */
  #hover(place) {
    this.#hovered = place;
    this.#pointer.hidden = !place;
    if (!place) return;
    const cells = this.parts
      .readout(this.view.timeAt(place.share), place.y)
      .flatMap((row) => row.map((textContent, i) => Object.assign(document.createElement(i ? "dd" : "dt"), { textContent })));
    const list = find("dl", HTMLElement, this.#pointer);
    list.replaceChildren(...cells);
    const top = Math.min(place.y + 12, this.surface.clientHeight - list.offsetHeight - 4);
    list.style.top = `${Math.max(top, 2)}px`;
    this.#pointer.style.left = percent(place.share);
    this.#pointer.classList.toggle("flipped", place.share > 0.6);
  }

  #draw() {
    if (!this.surface.clientWidth) return;
    this.parts.paint();
    this.#placePlayhead();
    this.#hover(this.#hovered);
    this.dispatchEvent(new Event("view"));
  }
}
