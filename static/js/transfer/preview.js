/** Colours each class, on the preview's pictures too, by the part that is chosen for it. */

import { find } from "../dom.js";

function colour() {
  const form = document.getElementById("choices");
  if (!form) return;
  const parts = new Map([...form.querySelectorAll("select")].map((select) => [select.dataset.name, select.value]));
  for (const shape of form.querySelectorAll("[data-class]")) {
    const name = shape.getAttribute("data-class") ?? "";
    shape.setAttribute("data-part", parts.get(name) ?? name);
  }
  find("#unmapped", HTMLElement).hidden = ![...parts.values()].includes("");
}

document.addEventListener("change", colour);
// The preview takes the place of the progress bar without a new page.
new MutationObserver(colour).observe(find("main", HTMLElement), { childList: true, subtree: true });
colour();
