/** The parts of the page that the server writes: progress, incidents, totals and downloads. */

import { api } from "../api.js";
import { find, toast } from "../dom.js";

/** @import {Player} from "./player.js" */

/** @param {Player} player */
export function connectPanels(player) {
  const { feed } = player;
  const incidents = find("#incidents", HTMLElement);
  let shown = feed.status.panels;

  const markPlaying = () => {
    for (const button of incidents.querySelectorAll("button")) {
      const { start, end } = button.dataset;
      button.ariaCurrent = String(player.t >= Number(start) - 0.1 && player.t <= Number(end));
    }
  };
  player.addEventListener("time", markPlaying);

  feed.addEventListener("status", () => {
    for (const [id, html] of Object.entries(feed.status.panels)) {
      const panel = find(`#${id}`, HTMLElement);
      // Replacing a button that is being pressed would swallow the click.
      if (html === shown[id] || panel.matches(":active")) continue;
      const focused = panel.contains(document.activeElement) && document.activeElement?.textContent;
      panel.innerHTML = html;
      [...panel.querySelectorAll("button")].find((button) => button.textContent === focused)?.focus();
      shown = { ...shown, [id]: html };
    }
    markPlaying();
  });

  document.addEventListener("click", async ({ target }) => {
    const { start, post } = (target instanceof Element && target.closest("button")?.dataset) || {};
    if (start) {
      player.seek(Number(start));
      player.video.scrollIntoView({ block: "nearest" });
    }
    if (post) {
      await api(post, { method: "POST" }).catch((error) => toast(error.message, "error"));
      feed.poll();
    }
  });
}
