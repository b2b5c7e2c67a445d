import { find } from "../dom.js";

/** @typedef {Record<string, (event: KeyboardEvent | MouseEvent) => unknown>} Actions */

const TYPING = "dialog, select, textarea, input:not([type=checkbox], [type=range])";
/** @type {Record<string, string>} Keys that some controls have a use of their own for. */
const OWNERS = { " ": "button, input, summary", enter: "button, a, summary", arrowleft: "line-plot", arrowright: "line-plot" };

/**
 * Runs actions from keys and from buttons with `data-action`. "?" opens the page's list of keys.
 * @param {Record<string, string>} keys The name of an action, by key in lower case.
 * @param {Actions} actions
 */
export function connectActions(keys, actions) {
  /** @type {Actions} */
  const all = { ...actions, help: () => find("#keys", HTMLDialogElement).showModal() };
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    all[button?.dataset.action ?? ""]?.(event);
  });
  document.addEventListener("keydown", (event) => {
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    const key = event.key?.toLowerCase();
    if (key === "escape" && target.matches(TYPING) && !target.closest("dialog")) target.blur();
    const taken = target.closest(TYPING) || (OWNERS[key] && target.closest(OWNERS[key]));
    const action = all[key === "?" ? "help" : keys[key]];
    if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
