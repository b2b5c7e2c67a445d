import { find } from "../dom.js";
import { followPlayback, whyNotReady } from "./playback.js";

const video = find("#video", HTMLVideoElement);
const notice = find("#playback-state", HTMLElement);

followPlayback(video, video.dataset.playback ?? "", (playback) => {
  notice.hidden = playback.ready;
  notice.textContent = whyNotReady(playback);
});
