/** The player's buttons and keys. */

import { sendMoment } from "../datasets/send-moment.js";
import { find } from "../dom.js";
import { elapsed } from "./clock.js";
import { connectIntervals } from "./intervals.js";
import { connectActions } from "./keys.js";

/** @import {Actions} from "./keys.js" */
/** @import {Player} from "./player.js" */
/** @import {Scrubber} from "./scrubber.js" */

/** @type {Record<string, string>} */
const KEYS = {
  " ": "play",
  k: "play",
  arrowleft: "back",
  arrowright: "on",
  ",": "stepBack",
  ".": "stepOn",
  home: "start",
  end: "end",
  p: "previous",
  n: "next",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  0: "fit",
  f: "fullScreen",
  l: "send",
};

/**
 * @param {Player} player
 * @param {Scrubber} timeline
 */
export function connectControls(player, timeline) {
  const { feed, video } = player;
  const frame = find("#player", HTMLElement);
  const starts = () => feed.status.results?.incidents.map(({ start }) => start) ?? [];

  /** @type {Actions} */
  const actions = {
    play: () => player.toggle(),
    back: ({ shiftKey }) => player.seek(player.t - (shiftKey ? 10 : 1)),
    on: ({ shiftKey }) => player.seek(player.t + (shiftKey ? 10 : 1)),
    stepBack: () => player.seek(player.t - 0.2),
    stepOn: () => player.seek(player.t + 0.2),
    start: () => player.seek(0),
    end: () => player.seek(Infinity),
    previous: () => player.seek(starts().findLast((start) => start < player.t - 0.5) ?? player.t),
    next: () => player.seek(starts().find((start) => start > player.t + 0.1) ?? player.t),
    zoomIn: () => timeline.zoom(2),
    zoomOut: () => timeline.zoom(0.5),
    fit: () => timeline.show(0, Infinity),
    fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : frame.requestFullscreen()),
    send: () => sendMoment(player),
    intervals: connectIntervals(feed),
  };
  const keys = { ...KEYS };
  for (const [i, button] of player.layers.buttons.entries()) {
    keys[i + 1] = `layer${i}`;
    actions[`layer${i}`] = () => button.click();
  }
  connectActions(keys, actions);
  find("#overlay", HTMLElement).addEventListener("click", actions.play);
  find("#overlay", HTMLElement).addEventListener("dblclick", actions.fullScreen);

  const speed = find("#speed", HTMLSelectElement);
  speed.addEventListener("change", () => {
    Object.assign(video, { playbackRate: Number(speed.value), defaultPlaybackRate: Number(speed.value) });
  });

  const [play, clock, position] = ["#play", "#clock", "#elapsed"].map((id) => find(id, HTMLElement));
  const show = () => {
    const { duration, startsAt } = feed.status;
    play.ariaLabel = video.paused ? "Play" : "Pause";
    clock.textContent = feed.clock.time(player.t);
    position.textContent = `${startsAt === null ? "" : elapsed(player.t)} / ${elapsed(Math.round(duration))}`;
  };
  for (const type of ["play", "pause"]) video.addEventListener(type, show);
  player.addEventListener("time", show);
  feed.addEventListener("status", show);
}
