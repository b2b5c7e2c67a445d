import { find } from "../dom.js";

if (document.querySelector("#filters")) {
  const filters = find("#filters", HTMLFormElement);
  filters.addEventListener("change", () => filters.requestSubmit());
}
