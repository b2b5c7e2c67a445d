import { find } from "../dom.js";
import { clamp } from "../footage/geometry.js";
import { oncePerFrame } from "./canvas.js";
import { Screen } from "./screen.js";

/** @import {Camera, Span, Subject} from "./types.js" */

const REFRESH_MS = 5000;

/**
 * Cameras that play in step on one clock, in seconds since 1970. All wait while any is loading, and a stretch
 * that none has footage of is skipped. It sends a "time" event whenever its time or state may have changed.
 */
export class Wall extends EventTarget {
  element = find("#wall", HTMLElement);
  t = 0;
  rate = 1;
  playing = false;
  /** A span that plays over and over. @type {Span | null} */
  loop = null;
  /** @type {Screen[]} */
  screens = [];
  #update = oncePerFrame(() => this.#tick());
  #tickedMs = 0;
  #played = false;

  constructor() {
    super();
    // Videos play on in a hidden tab, where nothing would keep them in step.
    document.addEventListener("visibilitychange", () => this.#run(!document.hidden));
    setInterval(() => {
      for (const screen of this.screens) if (!screen.hasVideo && !document.hidden) screen.reel.refresh();
      this.#update();
    }, REFRESH_MS);
  }

  get cameras() {
    return this.screens.map(({ camera }) => camera);
  }

  /** @param {Camera[]} cameras */
  set cameras(cameras) {
    const former = this.screens;
    this.screens = cameras.map((camera) => former.find((screen) => screen.camera.id === camera.id) ?? new Screen(camera, this.#update));
    for (const screen of former) if (!this.screens.includes(screen)) screen.close();
    this.element.append(...this.screens.map(({ element }) => element));
    this.element.dataset.screens = String(cameras.length);
    this.#update();
  }

  /**
   * Marks an incident's place on one camera, and on no other.
   * @param {number} camera
   * @param {Subject | null} subject
   */
  mark(camera, subject) {
    for (const screen of this.screens) screen.subject = screen.camera.id === camera ? subject : null;
    this.#update();
  }

  /** @param {number} t */
  seek(t) {
    this.t = this.loop ? clamp(t, ...this.loop) : t;
    for (const screen of this.screens) screen.show(this.t, true, this.rate);
    this.dispatchEvent(new Event("time"));
    this.#update();
  }

  play(playing = true) {
    this.playing = playing;
    this.#played = this.t > (this.loop?.[0] ?? Infinity);
    this.#tickedMs = performance.now();
    this.#run(false);
    this.seek(this.t);
  }

  /** @param {boolean} may */
  #run(may) {
    const going = may && this.playing && this.screens.every(({ ready }) => ready);
    for (const screen of this.screens) screen.run(this.t, going ? this.rate : 0);
  }

  #tick() {
    const passedS = Math.min((performance.now() - this.#tickedMs) / 1000, 0.5);
    this.#tickedMs = performance.now();
    if (this.playing && this.screens.every(({ ready }) => ready)) this.#advance(passedS);
    for (const screen of this.screens) screen.show(this.t, !this.playing, this.rate);
    this.#run(true);
    this.dispatchEvent(new Event("time"));
    if (this.playing) this.#update();
  }

  /** @param {number} passedS */
  #advance(passedS) {
    const { screens, loop } = this;
    const filmed = screens.some(({ recording }) => recording);
    const leading = screens.find(({ time }) => time !== null)?.time;
    const t = filmed ? (leading ?? this.t + passedS * this.rate) : Math.min(...screens.map(({ resumes }) => resumes ?? Infinity));
    this.#played ||= filmed;
    if (t < (loop?.[1] ?? Infinity)) this.t = t;
    else if (loop && this.#played) {
      this.#played = false;
      this.seek(loop[0]);
    } else this.playing = false;
  }
}
