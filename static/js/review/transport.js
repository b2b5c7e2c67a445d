/** The buttons and keys that every wall has. */

import { find } from "../dom.js";

/** @import {Actions} from "./keys.js" */
/** @import {Wall} from "./wall.js" */

export const TRANSPORT_KEYS = { " ": "play", arrowleft: "back", arrowright: "on", f: "fullScreen" };

/**
 * @param {Wall} wall
 * @param {(t: number) => string} written
 * @returns {Actions}
 */
export function connectTransport(wall, written) {
  const [play, clock] = [find("#play", HTMLElement), find("#clock", HTMLElement)];
  const speed = find("#speed", HTMLSelectElement);
  speed.addEventListener("change", () => {
    wall.rate = Number(speed.value);
  });
  wall.addEventListener("time", () => {
    play.ariaLabel = wall.playing ? "Pause" : "Play";
    const text = written(wall.t);
    if (clock.textContent !== text) clock.textContent = text;
  });
  wall.element.addEventListener("click", ({ target }) => target instanceof HTMLCanvasElement && wall.play(!wall.playing));
  return {
    play: () => wall.play(!wall.playing),
    back: ({ shiftKey }) => wall.seek(wall.t - (shiftKey ? 10 : 1)),
    on: ({ shiftKey }) => wall.seek(wall.t + (shiftKey ? 10 : 1)),
    fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : wall.element.requestFullscreen()),
  };
}
