/** The form of a new run: a preset fills in the parameters, and each change is checked by the server. */

import { request } from "../api.js";
import { find } from "../dom.js";

const PAUSE_MS = 250;

const form = find("#order", HTMLFormElement);
const panel = find("#check", HTMLElement);
let asking = new AbortController();
let timer = 0;

/** @param {Record<string, string | number | boolean>} values by the names of the fields */
function fill(values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement) || field.type === "file") continue;
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = Boolean(value);
    else field.value = String(value);
  }
}

async function check() {
  asking = new AbortController();
  const { signal } = asking;
  const body = new FormData(form);
  // The check needs only a file's name.
  for (const [name, value] of [...body])
    if (value instanceof File && value.name) body.set(name, value.slice(0, 1), value.name);
  try {
    const reply = await request(form.dataset.check ?? "", { method: "POST", body, signal, redirect: "error" });
    panel.innerHTML = await reply.text();
  } catch {
    if (signal.aborted) return;
    panel.textContent = "The server could not check this now. It does so when you start the run.";
  }
  panel.ariaBusy = "false";
}

form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.dataset.values) fill(JSON.parse(target.dataset.values));
  asking.abort();
  clearTimeout(timer);
  panel.ariaBusy = "true";
  timer = setTimeout(check, PAUSE_MS);
});

check();
