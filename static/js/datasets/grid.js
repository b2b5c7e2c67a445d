/** Selecting frames on the dataset's page. */

import { find } from "../dom.js";
import { connectList, counted } from "./choosing.js";

let selected = 0;

/**
 * @param {number} count
 * @param {boolean} wholePage
 */
function show(count, wholePage) {
  const form = find("#selection", HTMLFormElement);
  const matching = Number(form.dataset.matching);
  selected = count;
  find("[name=matching]", HTMLInputElement, form).value = "";
  find("#selected", HTMLElement).textContent = count ? `${counted(count, "frame")} selected` : counted(matching, "frame");
  find("#bulk", HTMLElement).hidden = !count;
  find("#every-page", HTMLElement).hidden = !wholePage || count >= matching;
}

/** Frames that a job is adding must not replace what someone is typing or has selected. */
function holdStill() {
  // Without its id, a refresh that is already under way passes it over too.
  document.querySelector("#frames")?.removeAttribute("id");
}

connectList("frames", (boxes) => {
  const ticked = boxes.filter((box) => box.checked).length;
  if (ticked) holdStill();
  show(ticked, ticked === boxes.length);
});

document.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.closest("#filters")) holdStill();
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.form?.id !== "selection") return;
  const { form } = button;
  if (button.id === "every-page") {
    show(Number(form.dataset.matching), true);
    find("[name=matching]", HTMLInputElement, form).value = String(selected);
  }
  const question = `Delete ${counted(selected, "frame")}, with all labels and revisions? This cannot be undone.`;
  form.dataset.confirm = button.value === "delete" ? question : "";
});
