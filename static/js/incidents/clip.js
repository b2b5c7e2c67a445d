import { find } from "../dom.js";
import { Clock, elapsed } from "../review/clock.js";
import { percent } from "../review/scrubber.js";
import { connectTransport } from "../review/transport.js";
import { Wall } from "../review/wall.js";

/** @import {Clip} from "../review/types.js" */

/** Plays one incident over and over, from a little before it begins. */
export class ClipPlayer {
  wall = new Wall();
  /** @type {Clip | null} */
  #clip = null;
  #clock = new Clock(0, "UTC");
  #slider = find("#clip-position", HTMLInputElement);
  actions = connectTransport(this.wall, (t) =>
    this.#clip?.countsFrom ? elapsed(Math.max(t - this.#clip.countsFrom, 0)) : this.#clock.time(t),
  );

  constructor() {
    const { wall } = this;
    this.#slider.addEventListener("input", () => wall.seek((wall.loop?.[0] ?? 0) + this.#slider.valueAsNumber));
    wall.addEventListener("time", () => {
      this.#slider.valueAsNumber = wall.t - (wall.loop?.[0] ?? 0);
    });
  }

  /**
   * @param {Clip} clip
   * @param {boolean} afresh Otherwise it goes on from where it is, as when the incident has only grown.
   */
  show(clip, afresh) {
    const { wall } = this;
    const [from, to] = clip.span;
    this.#clip = clip;
    this.#clock = new Clock(0, clip.timeZone);
    this.#slider.max = String(to - from);
    for (const [i, name] of ["--from", "--to"].entries()) {
      this.#slider.style.setProperty(name, percent((clip.subject.span[i] - from) / (to - from)));
    }
    wall.loop = clip.span;
    if (afresh) {
      wall.t = from;
      wall.cameras = [clip.camera];
    }
    wall.mark(clip.camera.id, clip.subject);
    if (afresh) wall.play();
  }
}
