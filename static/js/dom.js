/**
 * The element that a page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} at ${selector}.`);
  return element;
}

/**
 * Shows a short message for a few seconds.
 * @param {string} text
 * @param {"success" | "info" | "warning" | "error"} [tone]
 */
export function toast(text, tone = "success") {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  find(".toasts", HTMLElement).append(notice);
  setTimeout(() => notice.remove(), tone === "error" ? 10_000 : 4_000);
}
