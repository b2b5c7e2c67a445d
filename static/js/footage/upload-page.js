/** Takes dropped and chosen files, finds their camera, and picks unfinished uploads up again. */

import { api, ApiError } from "../api.js";
import { find } from "../dom.js";
import { forgetAllBut, kept } from "./kept-files.js";
import { ownZone } from "./time-zone.js";
import { fingerprint, Transfer } from "./transfer.js";
import { rowFor } from "./upload-row.js";

const list = find("#uploads", HTMLElement);
const drop = find("#drop", HTMLElement);
const chooser = find("#files", HTMLInputElement);
const camera = find("#camera", HTMLSelectElement);
const cameraName = find("#camera-name", HTMLInputElement);
const { url: uploadsUrl = "", cameras: camerasUrl = "" } = list.dataset;

/** @type {Set<Transfer>} */
const transfers = new Set();
const isBusy = () => [...transfers].some((transfer) => transfer.underWay);

function newTransfer() {
  const transfer = new Transfer(uploadsUrl);
  transfers.add(transfer);
  list.append(rowFor(transfer, () => transfers.delete(transfer)));
  return transfer;
}

async function restore() {
  /** @type {import("./transfer.js").Upload[]} */
  const uploads = (await api(`${uploadsUrl}?page_size=1000`)).results;
  for (const upload of uploads) {
    const transfer = Object.assign(newTransfer(), { upload, camera: upload.camera });
    const file = upload.recording ? undefined : await kept(upload.id);
    if (file) transfer.send(file);
    else transfer.become(upload.recording ? "done" : "needs-file");
  }
  forgetAllBut(uploads.filter((upload) => !upload.recording).map((upload) => upload.id));
}

/** @param {File[]} files */
async function add(files) {
  for (const file of files) {
    const print = await fingerprint(file).catch(() => null);
    const begun = [...transfers].find(({ upload, state }) => upload?.fingerprint === print && state !== "done" && state !== "refused");
    if (!begun) Object.assign(newTransfer(), { file }).become("needs-camera");
    else if (!begun.underWay) begun.send(file);
  }
  await startWaiting();
}

async function startWaiting() {
  const waiting = () => [...transfers].filter(({ state }) => state === "needs-camera");
  if (!waiting().length) return;
  try {
    if (camera.value === "new" && cameraName.value.trim()) await addCamera();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    for (const transfer of waiting()) transfer.become("needs-camera", error.message);
  }
  const id = Number(camera.value);
  if (!id) return (camera.value ? cameraName : camera).focus();
  for (const transfer of waiting()) {
    transfer.camera = id;
    if (transfer.file) transfer.send(transfer.file);
  }
}

async function addCamera() {
  const site = find("#site", HTMLSelectElement).value || undefined;
  const added = await api(camerasUrl, { method: "POST", json: { name: cameraName.value, site, first_time_zone: ownZone } });
  camera.add(new Option(added.name, added.id, false, true), camera.length - 1);
  camera.parentElement?.removeAttribute("hidden");
  cameraName.value = "";
  showCameraFields();
}

function showCameraFields() {
  for (const field of document.querySelectorAll("[data-new-camera]")) field.toggleAttribute("hidden", camera.value !== "new");
}

let steps = Promise.resolve();

/** One at a time, so that two quick drops make one new camera. @param {() => Promise<void>} step */
function inOrder(step) {
  steps = steps.then(step).catch(reportError);
}

camera.addEventListener("change", showCameraFields);
for (const field of [camera, cameraName]) field.addEventListener("change", () => inOrder(startWaiting));
chooser.addEventListener("change", () => {
  const files = [...(chooser.files ?? [])];
  chooser.value = "";
  inOrder(() => add(files));
});
// The whole page takes a drop, or a near miss would make the browser open the file in its place.
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const files = [...(event.dataTransfer?.files ?? [])];
  inOrder(() => add(files));
});
// Leaving the page pauses the other uploads, so while there are any, links open beside it.
list.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement) target.target = isBusy() ? "_blank" : "";
});
addEventListener("beforeunload", (event) => isBusy() && event.preventDefault());

document.querySelector("#time-zone")?.append(ownZone);
showCameraFields();
inOrder(restore);
