import { find } from "../dom.js";
import { clamp } from "../footage/geometry.js";
import { oncePerFrame } from "./canvas.js";
import { momentAt } from "./moment.js";
import { drawOverlay } from "./overlay.js";
import { Switches } from "./switches.js";

/** @import {Feed} from "./feed.js" */

/** The video and what is drawn over it. It sends a "time" event whenever its position changes. */
export class Player extends EventTarget {
  video = find("#stage video", HTMLVideoElement);
  /** Where playback is, or is on its way to. */
  t = 0;
  #canvas = find("#overlay", HTMLCanvasElement);
  #caption = find("#now", HTMLElement);
  /** The time of the frame on screen, which is what the overlay must match. */
  #shownT = 0;

  /** @param {Feed} feed */
  constructor(feed) {
    super();
    const { video } = this;
    const redraw = oncePerFrame(() => this.#draw());
    this.feed = feed;
    this.layers = new Switches(find("#layers", HTMLElement), redraw);
    find("#stage", HTMLElement).style.setProperty("--aspect", String(feed.status.aspect));

    /** @type {VideoFrameRequestCallback} */
    const onFrame = (_, { mediaTime }) => {
      this.#shownT = mediaTime;
      this.#draw();
      this.#follow();
      video.requestVideoFrameCallback(onFrame);
    };
    video.requestVideoFrameCallback(onFrame);
    video.addEventListener("timeupdate", () => this.#follow());
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    feed.addEventListener("data", redraw);
    feed.addEventListener("status", () => {
      this.#load();
      redraw();
    });
    this.#load();
  }

  /** @param {number} t */
  seek(t) {
    this.t = clamp(t, 0, this.feed.status.duration);
    this.video.currentTime = this.t;
    if (!this.feed.status.video) {
      // Until there is a copy that plays, a still of each moment stands in for it.
      this.video.poster = `${this.video.dataset.stills}?t=${this.t.toFixed(2)}`;
      this.#shownT = this.t;
    }
    this.feed.samplesAround(this.t);
    this.dispatchEvent(new Event("time"));
    this.#draw();
  }

  toggle() {
    // A pause or a new source interrupts a pending play, which needs no report.
    if (this.video.paused && this.video.readyState) this.video.play().catch(() => {});
    else this.video.pause();
  }

  #load() {
    const { video } = this;
    const url = this.feed.status.video;
    if (!url || url === video.getAttribute("src")) return;
    Object.assign(video, { autoplay: !video.paused, src: url, currentTime: this.t });
  }

  #follow() {
    if (!this.video.readyState || this.video.seeking) return;
    this.t = this.video.currentTime;
    this.dispatchEvent(new Event("time"));
    // No frame arrives during a gap.
    if (this.#inGap()) this.#draw();
  }

  #inGap() {
    return this.feed.status.results?.gaps.some(([start, end]) => this.t >= start && this.t < end);
  }

  #draw() {
    const { results, aspect } = this.feed.status;
    const { videoWidth, videoHeight } = this.video;
    const t = this.#shownT;
    const moment = this.#inGap() ? null : momentAt(this.feed.samplesAround(t), t);
    drawOverlay(this.#canvas, videoWidth / videoHeight || aspect, results, moment, this.layers.chosen);
    const people = moment && Math.round(moment.sample.count);
    const missing = this.#inGap() ? "No data" : t >= (results?.analysedS ?? 0) && "Not analysed yet";
    const caption = moment ? `${people} ${people === 1 ? "person" : "people"}` : missing;
    Object.assign(this.#caption, { textContent: caption || "", hidden: !caption });
  }
}
