/** Copies or downloads the bulletin as it has been edited, and keeps the edits over a reload. */

import { find, toast } from "../dom.js";

const form = find("#bulletin", HTMLFormElement);
const text = find("textarea", HTMLTextAreaElement, form);
const key = `bulletin:${location.pathname}${location.search}`;

const kept = sessionStorage.getItem(key);
if (kept !== null) {
  text.value = kept;
  toast("This is your edited text. Start again gives the latest figures.", "info");
}
text.addEventListener("input", () => sessionStorage.setItem(key, text.value));
form.addEventListener("reset", () => sessionStorage.removeItem(key));

find("[name=download]", HTMLButtonElement, form).addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([text.value], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: form.dataset.file }).click();
  URL.revokeObjectURL(href);
});
