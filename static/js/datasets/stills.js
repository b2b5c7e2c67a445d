/** The pages that take stills or clips: files are sent as they are dropped, and are added at the press of the button. */

import { api } from "../api.js";
import { find, toast } from "../dom.js";
import { counted } from "./choosing.js";
import { chosen, dropped } from "./dropped.js";
import { Sender } from "./sender.js";

const SHOWN_PROBLEMS = 20;

const form = find("#stills", HTMLFormElement);
const drop = find("#drop", HTMLElement);
const start = find("#start", HTMLButtonElement);
const sending = find("#sending", HTMLElement);
const sender = new Sender();
let url = form.dataset.upload ?? "";
let steps = Promise.resolve();
let starting = false;

/** @param {() => Promise<void>} step */
function inOrder(step) {
  steps = steps.then(step).catch((error) => toast(error.message, "error"));
}

function show() {
  const { files, sentFiles, bytes, sentBytes, offline, problems } = sender;
  const state = sentFiles < files ? `Sent ${sentFiles.toLocaleString("en-GB")} of ${counted(files, "file")}` : `${counted(files, "file")} ready`;
  sending.hidden = !files;
  find("progress", HTMLProgressElement, sending).value = bytes ? sentBytes / bytes : 1;
  find("span", HTMLElement, sending).textContent = offline ? "The connection is lost. Sending goes on when it is back." : state;
  const lines = problems.slice(0, SHOWN_PROBLEMS);
  if (problems.length > lines.length) lines.push(`${counted(problems.length, "file")} in all could not be sent.`);
  find("#problems", HTMLElement).replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  start.disabled = starting || !(files || Number(form.dataset.earlier));
}

/** @param {Promise<import("./dropped.js").Found[]>} finding */
function add(finding) {
  inOrder(async () => {
    const found = await finding;
    url ||= await api(form.dataset.new ?? "", { method: "POST", json: {} }).then(({ id }) => `${form.dataset.uploads ?? "/api/stills/"}${id}/`);
    await sender.send(url, found);
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const known = sender.problems.length;
  starting = true;
  show();
  inOrder(async () => {
    try {
      // Files that failed after the button was pressed are not left behind unseen.
      if (sender.problems.length > known) return;
      const upload = await api(`${url}start/`, { method: "POST", body: new FormData(form) });
      url = "";
      location.assign(upload.url);
    } finally {
      starting = false;
      show();
    }
  });
});

for (const input of drop.querySelectorAll("input")) {
  input.addEventListener("change", () => {
    add(Promise.resolve([...(input.files ?? [])].map(chosen)));
    input.value = "";
  });
}

for (const button of form.querySelectorAll("button")) {
  const name = button.dataset.remove;
  if (!name) continue;
  button.addEventListener("click", () =>
    inOrder(async () => {
      await api(`${url}files/?${new URLSearchParams({ name })}`, { method: "DELETE" });
      button.parentElement?.remove();
    }),
  );
}

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    drop.classList.toggle("over", type === "dragover");
  });
}
addEventListener("drop", ({ dataTransfer }) => dataTransfer && add(dropped(dataTransfer)));
addEventListener("beforeunload", (event) => url && sender.files && event.preventDefault());
sender.addEventListener("change", show);
show();
