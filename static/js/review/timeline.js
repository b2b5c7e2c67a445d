/** The timeline under a recording's video. */

import { find } from "../dom.js";
import { Chart, chartHeight } from "./chart.js";
import { buildLanes } from "./lanes.js";
import { readout } from "./readout.js";
import { percent, Scrubber } from "./scrubber.js";
import { Switches } from "./switches.js";
import { Viewport } from "./viewport.js";

/** @import {Feed} from "./feed.js" */
/** @import {Lane} from "./lanes.js" */
/** @import {Player} from "./player.js" */
/** @import {Span} from "./types.js" */

/**
 * @param {Feed} feed
 * @param {Player} player
 */
export function connectTimeline(feed, player) {
  const view = new Viewport([0, feed.status.duration]);
  /** @type {Lane[]} */
  let lanes = [];
  const scrubber = new Scrubber(view, {
    click: (t) => player.seek(t),
    readout: (t) => [[feed.clock.time(t), ""], ...readout(lanes, feed.status.results, t)],
    paint() {
      const { results } = feed.status;
      const within = /** @type {Span} */ ([view.from, view.to]);
      const width = scrubber.surface.clientWidth;
      lanes = buildLanes({ results, ...feed.tables(within), within, width, chosen: switches.chosen });
      scrubber.canvas.style.height = `${chartHeight(lanes)}px`;
      new Chart(scrubber.canvas, view).draw(feed.clock, lanes, results);
    },
  });
  const switches = new Switches(find("#lanes", HTMLElement), scrubber.redraw);
  player.addEventListener("time", () => scrubber.follow(player.t, feed.clock.time(player.t)));
  feed.addEventListener("data", scrubber.redraw);
  feed.addEventListener("status", () => {
    view.last = feed.status.duration;
    scrubber.show(view.from);
  });
  connectOverview(scrubber);
  return scrubber;
}

/**
 * The bar that shows, and moves, the part of the recording that is in view.
 * @param {Scrubber} scrubber
 */
function connectOverview(scrubber) {
  const { view } = scrubber;
  const overview = find("#overview", HTMLElement);
  for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
    overview.addEventListener(type, ({ buttons, pointerId, clientX }) => {
      if (buttons !== 1) return;
      overview.setPointerCapture(pointerId);
      const { left, width } = overview.getBoundingClientRect();
      scrubber.show(((clientX - left) / width) * view.last - view.span / 2);
    });
  }
  scrubber.addEventListener("view", () => {
    const thumb = find("div", HTMLElement, overview);
    Object.assign(thumb.style, { left: percent(view.from / view.last), width: percent(view.span / view.last) });
    overview.classList.toggle("whole", view.span >= view.last);
  });
}
