import { find } from "../dom.js";
import { oncePerFrame } from "./canvas.js";
import { Chart, chartHeight } from "./chart.js";
import { watchGestures } from "./gestures.js";
import { buildLanes } from "./lanes.js";
import { readout } from "./readout.js";
import { Switches } from "./switches.js";
import { Viewport } from "./viewport.js";

/** @import {Feed} from "./feed.js" */
/** @import {Lane} from "./lanes.js" */
/** @import {Player} from "./player.js" */

/** @param {number} share */
const percent = (share) => `${share * 100}%`;

/** The timeline under the video. The playhead and the pointer are elements, so playing repaints no chart. */
export class Timeline {
  #surface = find("#timeline", HTMLElement);
  #canvas = find("#timeline canvas", HTMLCanvasElement);
  #playhead = find("#playhead", HTMLElement);
  #pointer = find("#pointer", HTMLElement);
  #overview = find("#overview", HTMLElement);
  #redraw = oncePerFrame(() => this.#draw());
  #switches = new Switches(find("#lanes", HTMLElement), this.#redraw);
  /** @type {Lane[]} */
  #lanes = [];
  /** @type {number | null} */
  #hovered = null;

  /**
   * @param {Feed} feed
   * @param {Player} player
   */
  constructor(feed, player) {
    this.feed = feed;
    this.player = player;
    const view = new Viewport(feed.status.duration);
    this.view = view;
    watchGestures(this.#surface, {
      click: (share) => player.seek(view.timeAt(share)),
      hover: (share) => this.#hover(share),
      pan: (distance) => this.show(view.timeAt(distance)),
      zoom: (factor, share) => this.zoom(factor, view.timeAt(share)),
    });
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      this.#overview.addEventListener(type, (event) => this.#drag(event));
    }
    let former = player.t;
    player.addEventListener("time", () => {
      // Playback turns the page, but leaves alone a view that was moved away from it.
      const follows = view.holds(former) || Math.abs(player.t - former) > 0.9;
      if (follows && !view.holds(player.t)) this.show(player.t - view.span / 10);
      former = player.t;
      this.#placePlayhead();
    });
    feed.addEventListener("data", this.#redraw);
    feed.addEventListener("status", () => {
      view.duration = feed.status.duration;
      this.show(view.from);
    });
    new ResizeObserver(this.#redraw).observe(this.#surface);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.#redraw);
  }

  /**
   * @param {number} from
   * @param {number} [span]
   */
  show(from, span) {
    this.view.show(from, span);
    this.#redraw();
  }

  /**
   * @param {number} factor
   * @param {number} t
   */
  zoom(factor, t = this.view.holds(this.player.t) ? this.player.t : this.view.timeAt(0.5)) {
    this.view.zoom(factor, t);
    this.#redraw();
  }

  /** @param {PointerEvent} event */
  #drag({ buttons, pointerId, clientX }) {
    if (buttons !== 1) return;
    this.#overview.setPointerCapture(pointerId);
    const { left, width } = this.#overview.getBoundingClientRect();
    this.show(((clientX - left) / width) * this.view.duration - this.view.span / 2);
  }

  #placePlayhead() {
    this.#playhead.style.left = percent(this.view.shareAt(this.player.t));
    this.#surface.ariaValueNow = this.player.t.toFixed(1);
    this.#surface.ariaValueText = this.feed.clock.time(this.player.t);
  }

  /** @param {number | null} share */
  #hover(share) {
    this.#hovered = share;
    this.#pointer.hidden = share === null;
    if (share === null) return;
    const t = this.view.timeAt(share);
    const rows = [[this.feed.clock.time(t), ""], ...readout(this.#lanes, this.feed.status.results, t)];
    const cells = rows.flatMap((row) =>
      row.map((textContent, i) => Object.assign(document.createElement(i ? "dd" : "dt"), { textContent })),
    );
    find("dl", HTMLElement, this.#pointer).replaceChildren(...cells);
    this.#pointer.style.left = percent(share);
    this.#pointer.classList.toggle("flipped", share > 0.6);
  }

  #draw() {
    const { view, feed } = this;
    const styles = getComputedStyle(this.#surface);
    const colour = (/** @type {string} */ name) => styles.getPropertyValue(`--${name}`);
    const { results } = feed.status;
    const within = /** @type {[number, number]} */ ([view.from, view.to]);
    const width = this.#surface.clientWidth;
    this.#lanes = buildLanes({ results, ...feed.tables(within), within, width, chosen: this.#switches.chosen, colour });
    this.#canvas.style.height = `${chartHeight(this.#lanes)}px`;
    new Chart(this.#canvas, view, colour).draw(feed.clock, this.#lanes, results);
    const thumb = find("div", HTMLElement, this.#overview);
    Object.assign(thumb.style, { left: percent(view.from / view.duration), width: percent(view.span / view.duration) });
    this.#overview.classList.toggle("whole", view.span >= view.duration);
    this.#placePlayhead();
    this.#hover(this.#hovered);
  }
}
