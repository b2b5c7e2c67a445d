/** Opens a job's result as soon as the live region offers it. */

import { find } from "../dom.js";

function moveOn() {
  const result = document.querySelector("[data-result]");
  if (result instanceof HTMLAnchorElement) location.replace(result.href);
}

new MutationObserver(moveOn).observe(find("#content", HTMLElement), { childList: true });
moveOn();
