/** The review page's way to send the frame on screen to labelling. */

import { api } from "../api.js";
import { find, toast } from "../dom.js";

const REMEMBERED = "crowdlens.send-to";
const USUAL = "Sent from review";

/** @param {{t: number, video: HTMLVideoElement}} player */
export async function sendMoment({ t, video }) {
  const dialog = find("#send", HTMLDialogElement);
  const menu = find("#send-to", HTMLSelectElement);
  const { url = "", recording } = dialog.dataset;
  video.pause();
  // A toast lies outside the player, where full screen would hide it.
  if (document.fullscreenElement) document.exitFullscreen();
  const shownT = video.readyState && !video.seeking ? video.currentTime : t;
  try {
    /** @type {{id: number, name: string}[]} */
    const datasets = await api(url);
    const others = datasets.filter(({ name }) => name !== USUAL);
    const last = localStorage.getItem(REMEMBERED);
    menu.replaceChildren(new Option(USUAL, ""), ...others.map(({ id, name }) => new Option(name, String(id), false, String(id) === last)));
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onclose = async () => {
      if (dialog.returnValue !== "send") return;
      localStorage.setItem(REMEMBERED, menu.value);
      const json = { recording, t: shownT, dataset: menu.value || undefined };
      await api(url, { method: "POST", json }).then(() => toast(`Sent to “${menu.selectedOptions[0].text}”.`), fail);
    };
  } catch (error) {
    fail(error);
  }
}

/** @param {unknown} error */
function fail(error) {
  toast(error instanceof Error ? error.message : String(error), "error");
}
