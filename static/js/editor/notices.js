/** Messages over the picture that stay until they are dealt with, and questions that need an answer. */

import { find } from "../dom.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(number: number, one: string, many?: string) => string} */
export const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

/** @param {string} name */
export const dismiss = (name) => document.getElementById(`notice-${name}`)?.remove();

/**
 * Shows a notice in place of any other of its name. A button dismisses it.
 * @type {(name: string, tone: "info" | "warning" | "error", text: string, actions?: Record<string, () => unknown>) => void}
 */
export function notify(name, tone, text, actions = {}) {
  if (document.getElementById(`notice-${name}`)?.firstChild?.textContent === text) return;
  dismiss(name);
  const buttons = Object.entries(actions).map(([label, act]) => {
    const onclick = () => {
      dismiss(name);
      act();
    };
    return element("button", { className: "small", onclick }, label);
  });
  const notice = element(
    "div",
    { id: `notice-${name}`, className: `notice ${tone}` },
    element("p", {}, text),
    ...buttons,
  );
  find("#notices", HTMLElement).append(notice);
}

/**
 * Resolves to the value of the button that closed the dialog, or to "" after Esc.
 * @type {(selector: string) => Promise<string>}
 */
export function ask(selector) {
  const dialog = find(selector, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
