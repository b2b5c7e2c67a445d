/** What any page gets from data attributes: local times, confirmations, copy buttons and live regions. */

import { find, toast } from "./dom.js";

const REFRESH_MS = 1500;
const FORMATS = {
  moment: new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" }),
  clock: new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" }),
};

/** @param {ParentNode} root */
function localiseTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    if (time.dataset.local === undefined) continue;
    time.title = time.textContent ?? "";
    time.textContent = FORMATS[time.dataset.local === "clock" ? "clock" : "moment"].format(new Date(time.dateTime));
  }
}

/**
 * Replaces a region, keeping the keyboard's place in it.
 * @param {Element} region
 * @param {Element} fresh
 */
function swap(region, fresh) {
  const focusable = "a, button, [tabindex]";
  const focused = [...region.querySelectorAll(focusable)].find((element) => element === document.activeElement);
  region.replaceWith(fresh);
  const twin = [...fresh.querySelectorAll(focusable)].find((element) => element.isEqualNode(focused ?? null));
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/** @param {Element} region */
function isInUse(region) {
  const selection = getSelection();
  return region.matches(":active") || (selection?.isCollapsed === false && selection.containsNode(region, true));
}

/** Reloads each element that has an id and `data-live`, until the server sends it without that attribute. */
async function refreshLiveRegions() {
  const regions = document.querySelectorAll("[data-live][id]");
  if (!regions.length) return;
  // A failed refresh leaves the page as it is, and the next one tries again.
  const html = document.hidden ? "" : await fetch(location.href).then((reply) => reply.text()).catch(() => "");
  const latest = new DOMParser().parseFromString(html, "text/html");
  localiseTimes(latest);
  for (const region of regions) {
    const fresh = latest.getElementById(region.id);
    if (fresh && !fresh.isEqualNode(region) && !isInUse(region)) swap(region, fresh);
  }
  setTimeout(refreshLiveRegions, REFRESH_MS);
}

document.addEventListener("submit", (event) => {
  const question = event.target instanceof HTMLFormElement && event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const selector = event.target instanceof Element && event.target.closest("button")?.dataset.copy;
  const field = selector && find(selector, HTMLElement);
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  field.select();
  // navigator.clipboard does not exist over plain HTTP, which is how an office network reaches the portal.
  if (document.execCommand("copy")) toast("Copied.");
});

localiseTimes(document);
setTimeout(refreshLiveRegions, REFRESH_MS);
