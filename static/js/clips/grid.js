/** Selecting clips on the dataset's page, and playing the one under the pointer. */

import { connectList, counted } from "../datasets/choosing.js";
import { find } from "../dom.js";

let selected = 0;

/** Clips that a job is preparing must not replace what someone is typing or has selected. */
function holdStill() {
  document.querySelector("#clips")?.removeAttribute("id");
}

connectList("clips", (boxes) => {
  const status = find("#selected", HTMLElement);
  selected = boxes.filter((box) => box.checked).length;
  if (selected) holdStill();
  status.textContent = selected ? `${counted(selected, "clip")} selected` : counted(Number(status.dataset.matching), "clip");
  find("#bulk", HTMLElement).hidden = !selected;
});

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  if (button?.form?.id !== "selection") return;
  button.form.dataset.confirm = button.value === "delete" ? `Delete ${counted(selected, "clip")}? This cannot be undone.` : "";
});

for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) {
  document.addEventListener(type, ({ target }) => {
    if (!(target instanceof Element)) return;
    if (type === "focusin" && target.closest("#filters")) holdStill();
    const video = target.closest(".tile")?.querySelector("video");
    if (!video?.src) return;
    // Leaving before it has loaded rejects the promise, which is no fault.
    if (type.endsWith("out")) video.pause();
    else video.play().catch(() => {});
  });
}
