/** Gives a video element its recording's file, once there is one that browsers can play. */

import { api } from "../api.js";

/** @typedef {{state: string, progress: number, message: string}} Job */
/** @typedef {{url: string | null, ready: boolean, final: boolean, job: Job | null}} Playback */

const POLL_MS = 1000;

/**
 * Sets the source, and swaps it, keeping the position, if a better copy is made.
 * @param {HTMLVideoElement} video
 * @param {string} statusUrl the recording's `playback` endpoint
 * @param {(playback: Playback) => void} [onChange]
 */
export async function followPlayback(video, statusUrl, onChange) {
  /** @type {Playback | null} */
  const playback = await api(statusUrl).catch(() => null);
  if (playback?.url && playback.url !== video.getAttribute("src")) {
    const { currentTime, paused, playbackRate } = video;
    video.src = playback.url;
    Object.assign(video, { currentTime, playbackRate, autoplay: !paused });
  }
  if (playback) onChange?.(playback);
  const hurry = playback?.job?.state === "running" || playback?.job?.state === "queued";
  if (!playback?.final) setTimeout(followPlayback, hurry ? POLL_MS : 10 * POLL_MS, video, statusUrl, onChange);
}

/**
 * Why there is nothing to play yet, or "" if there is.
 * @param {Playback} playback
 */
export function whyNotReady({ ready, job }) {
  if (ready) return "";
  if (job?.state === "failed" || job?.state === "cancelled") {
    return `No copy for the browser was made. ${job.message} Retry it on the Jobs page.`;
  }
  const progress = job?.state === "running" ? `${Math.round(job.progress * 100)}% is done` : "It is waiting its turn";
  return `Browsers cannot play this file as it is, so a copy is being made. ${progress}.`;
}
