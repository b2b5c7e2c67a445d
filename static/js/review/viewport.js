import { clamp } from "../footage/geometry.js";

const SHORTEST_S = 2;

/** The stretch of time that a timeline shows. */
export class Viewport {
  /**
   * @param {[number, number]} bounds
   * @param {[number, number]} spans The shortest and the longest that it shows.
   */
  constructor([first, last], spans = [SHORTEST_S, Infinity]) {
    this.first = first;
    this.last = last;
    this.spans = spans;
    this.from = first;
    this.span = last - first;
  }

  get to() {
    return this.from + this.span;
  }

  /** @param {number} share Across the timeline, from 0 to 1. */
  timeAt(share) {
    return this.from + share * this.span;
  }

  /** @param {number} t */
  shareAt(t) {
    return (t - this.from) / this.span;
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  show(from, span = this.span) {
    this.span = Math.min(clamp(span, ...this.spans), this.last - this.first);
    this.from = clamp(from, this.first, this.last - this.span);
  }

  /**
   * @param {number} factor Over 1 goes closer.
   * @param {number} t The time that stays where it is.
   */
  zoom(factor, t) {
    const share = clamp(this.shareAt(t), 0, 1);
    this.show(this.from, this.span / factor);
    this.show(t - share * this.span);
  }

  /** @param {number} t */
  holds(t) {
    return t >= this.from && t <= this.to;
  }
}
