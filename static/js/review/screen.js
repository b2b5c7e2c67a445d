import { find } from "../dom.js";
import { clamp } from "../footage/geometry.js";
import { drawZone } from "../footage/shapes.js";
import { freshContext } from "./canvas.js";
import { fitted } from "./moment.js";
import { Reel } from "./reel.js";

/** @import {Placed} from "./reel.js" */
/** @import {Camera, Subject} from "./types.js" */

const MARK_COLOUR = "#ff5252";
const FASTEST = 16;
const JUMP_S = 0.5;
const SAME_FRAME_S = 0.02;
const MOST_NUDGE = 0.25;

/** One camera on the wall. It is told the time, and shows that moment from whichever recording holds it. */
export class Screen {
  /** @type {Placed | undefined} */
  recording;
  /** When there is next any footage, or undefined until that is known. @type {number | undefined} */
  resumes;
  /** @type {Subject | null} */
  subject = null;
  #placed = false;
  #soughtS = NaN;
  #drawn = "";

  /**
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(camera, onChange) {
    const template = find("#screen", HTMLTemplateElement);
    this.element = find("figure", HTMLElement, document.importNode(template.content, true));
    this.camera = camera;
    this.reel = new Reel(camera.id, onChange);
    this.video = find("video", HTMLVideoElement, this.element);
    this.video.muted = true;
    this.link = Object.assign(find("a", HTMLAnchorElement, this.element), { textContent: camera.name });
    this.canvas = find("canvas", HTMLCanvasElement, this.element);
    this.still = find("img", HTMLImageElement, this.element);
    this.message = find("p", HTMLElement, this.element);
    for (const type of ["loadedmetadata", "canplay", "seeked", "error"]) this.video.addEventListener(type, onChange);
    new ResizeObserver(onChange).observe(this.canvas);
  }

  get hasVideo() {
    return Boolean(this.recording?.video) && !this.video.error;
  }

  /** Whether the others need not wait for it. */
  get ready() {
    const { video } = this;
    const filled = video.readyState >= video.HAVE_FUTURE_DATA || video.duration - video.currentTime < JUMP_S;
    return this.resumes !== undefined && (!this.hasVideo || (filled && !video.seeking));
  }

  /** The time that it has played to, or null if it is not playing. */
  get time() {
    const { recording, video } = this;
    return recording && this.hasVideo && !video.paused ? recording.start + video.currentTime : null;
  }

  /**
   * @param {number} t
   * @param {boolean} exactly Otherwise a small difference is left to `run`, since a jump stops the whole wall.
   * @param {number} rate
   */
  show(t, exactly, rate) {
    const { video } = this;
    const found = this.reel.at(t, this.subject?.recording);
    this.recording = found?.recording;
    this.resumes = found?.resumes;
    const source = this.recording?.video;
    if (source && source !== video.getAttribute("src")) {
      video.src = source;
      this.#placed = false;
      this.#soughtS = NaN;
    }
    if (this.recording && this.hasVideo && video.readyState) {
      const wantedS = clamp(t - this.recording.start, 0, video.duration);
      const allowedS = exactly || !this.#placed ? SAME_FRAME_S : JUMP_S * Math.max(rate, 1);
      // A video may answer a seek with a nearby time, and asking again would never end.
      if (Math.abs(video.currentTime - wantedS) > allowedS && wantedS !== this.#soughtS) {
        video.currentTime = wantedS;
        this.#soughtS = wantedS;
      }
      this.#placed = true;
    }
    this.#describe(t);
    this.#mark(t);
  }

  /**
   * Plays a little faster or slower until it has caught up with `t`.
   * @param {number} t
   * @param {number} rate 0 pauses.
   */
  run(t, rate) {
    const { video, recording } = this;
    if (!rate || !recording || !this.hasVideo || video.ended) return video.pause();
    const behindS = (t - recording.start - video.currentTime) / rate;
    const nudge = Math.abs(behindS) < 2 * SAME_FRAME_S ? 0 : clamp(behindS * 2, -MOST_NUDGE, MOST_NUDGE);
    video.playbackRate = Math.min(rate * (1 + nudge), FASTEST);
    this.#soughtS = NaN;
    // A pause or a new source interrupts a pending play, which needs no report.
    if (video.paused) video.play().catch(() => {});
  }

  /** Lets go of the connection, of which a browser has only six. */
  close() {
    this.video.removeAttribute("src");
    this.video.load();
    this.element.remove();
  }

  /** @param {number} t */
  #describe(t) {
    const { recording, hasVideo, still, link } = this;
    const problem = recording?.video ? "This recording cannot be played" : "The video is being prepared";
    const text = hasVideo || this.resumes === undefined ? "" : recording ? problem : "No footage";
    if (this.message.textContent !== text) this.message.textContent = text;
    this.element.classList.toggle("blank", !hasVideo);
    const poster = this.subject?.poster;
    still.hidden = !poster;
    if (poster && poster !== still.getAttribute("src")) still.src = poster;
    if (recording) link.href = `${recording.url}?t=${Math.floor(t - recording.start)}`;
    else link.removeAttribute("href");
  }

  /**
   * The incident's place: dashed before and after it, so that the eye is there in time.
   * @param {number} t
   */
  #mark(t) {
    const { subject, video, canvas } = this;
    const shown = subject && this.hasVideo && video.videoWidth && t > subject.span[0] - 30 && t < subject.span[1] + 30;
    const during = shown && t >= subject.span[0] && t <= subject.span[1];
    const state = String([shown, during, subject?.span, subject?.where, canvas.clientWidth, canvas.clientHeight]);
    if (state === this.#drawn) return;
    this.#drawn = state;
    const { context, width, height } = freshContext(canvas);
    if (!shown) return;
    const picture = fitted(video.videoWidth / video.videoHeight, width, height);
    context.translate(picture.left, picture.top);
    if (subject.zone) drawZone(context, subject.zone, picture);
    if (!subject.where) return;
    const [left, top, right, bottom] = subject.where.map((share, i) => share * (i % 2 ? picture.height : picture.width));
    context.setLineDash(during ? [] : [6, 6]);
    Object.assign(context, { strokeStyle: MARK_COLOUR, lineWidth: during ? 3 : 1.5 });
    context.strokeRect(left, top, right - left, bottom - top);
  }
}
