/** One file's row on the upload page. */

import { find } from "../dom.js";

/** @typedef {import("./transfer.js").Transfer} Transfer */

/** @type {Record<string, string>} */
const SOURCES = { name: "by its name", metadata: "by its metadata", entered: "as entered" };

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en-GB", { maximumFractionDigits: bytes < 1e7 ? 1 : 0 })} MB`;

/** @param {Transfer} transfer */
function status({ state, problem, upload, bytesPerSecond }) {
  const { received_bytes: received = 0, size_bytes: size = 0, recording, duplicate } = upload ?? {};
  if (recording) {
    const { time_source: source, time_note: note, local_start: start } = recording;
    const time = source === "unknown" ? note : `It starts on ${start}, ${SOURCES[source]}.`;
    return `${duplicate ? "This camera has this file already." : "Uploaded."} ${time}`;
  }
  const done = `${megabytes(received)} of ${megabytes(size)}`;
  const seconds = Math.ceil((size - received) / bytesPerSecond);
  const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return {
    "needs-camera": problem || "Choose its camera above.",
    "needs-file": `${done} have arrived. Drop the file here again to send the rest.`,
    waiting: "Waiting its turn…",
    sending: bytesPerSecond && received > 1e6 ? `${done}, about ${left} left` : done,
    checking: "Checking the video…",
    offline: "The connection is broken. It will go on by itself.",
    failed: problem,
    refused: problem,
    done: "",
  }[state];
}

/**
 * @param {Transfer} transfer
 * @param {() => void} onRemove
 */
export function rowFor(transfer, onRemove) {
  const row = find("li", HTMLLIElement, document.importNode(find("#upload-row", HTMLTemplateElement).content, true));
  /** @param {string} name */
  const part = (name) => find(`[data-part=${name}]`, HTMLElement, row);

  transfer.addEventListener("change", () => {
    const { state, upload, file } = transfer;
    const recording = upload?.recording;
    const ended = state === "done" || state === "refused";
    row.dataset.state = state;
    part("name").textContent = file?.name ?? upload?.name ?? "";
    part("camera").textContent = upload?.camera_name ?? "";
    part("status").textContent = status(transfer);
    part("retry").hidden = state !== "failed";
    part("remove").title = part("remove").ariaLabel = ended ? "Clear from the list" : "Cancel";
    Object.assign(part("review"), { hidden: !recording, href: recording?.review_url ?? "" });
    Object.assign(part("time"), { hidden: recording?.time_source !== "unknown", href: recording?.url ?? "" });
    const value = upload ? upload.received_bytes / upload.size_bytes : 0;
    Object.assign(find("progress", HTMLProgressElement, row), { hidden: ended || !upload, value });
  });
  part("retry").addEventListener("click", () => transfer.file && transfer.send(transfer.file));
  part("remove").addEventListener("click", () => {
    row.remove();
    transfer.cancel();
    onRemove();
  });
  return row;
}
