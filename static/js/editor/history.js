/** The frame's revisions: a click shows one on the picture, from where it can be restored. */

import { find, toast } from "../dom.js";
import { counted, dismiss, element, notify } from "./notices.js";
import { callTask } from "./server.js";

/** @import {Editor} from "./editor.js" */
/** @typedef {{number: number, kind: string, author: string | null, saved_at: string, people_count: number}} Revision */

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
/** @type {Record<string, string>} */
const KINDS = { imported: "imported", restored: "restored", conflict: "set aside in a conflict" };

/** @type {(editor: Editor, report: (error: unknown) => void) => void} */
export function listRevisions(editor, report) {
  const [panel, list, more] = [
    find("#panel-history", HTMLElement),
    find("#revisions", HTMLElement),
    find("#older", HTMLElement),
  ];
  let [listed, pages] = ["", 0];

  /** @param {number} number */
  async function restore(number) {
    const { sheet } = editor;
    Object.assign(editor, { old: null }).refresh();
    if (!(await sheet.save())) return toast("Nothing can be restored until your edits are saved.", "warning");
    await sheet.restore(number);
    toast(`Restored revision ${number}.`);
  }

  /** @param {number} number */
  async function look(number) {
    const { task } = editor;
    const { labels } = await callTask(task, `revisions/${number}/`);
    if (task !== editor.task) return;
    Object.assign(editor, { old: labels }).select([]);
    notify("old", "info", `This is revision ${number}, with ${counted(labels.people.length, "person", "people")}.`, {
      ...(task.can_edit && { "Restore it": () => restore(number).catch(report) }),
      "Back to the latest": () => Object.assign(editor, { old: null }).refresh(),
    });
  }

  /** @type {(revision: Revision) => HTMLElement} */
  function item({ number, kind, author, saved_at, people_count }) {
    const note = number === editor.task.revision ? "current" : KINDS[kind];
    const title = element(
      "strong",
      {},
      `Revision ${number}`,
      note ? element("span", { className: "badge" }, note) : "",
    );
    const facts = [counted(people_count, "person", "people"), author, WHEN.format(new Date(saved_at))].filter(Boolean);
    return element(
      "li",
      {},
      element(
        "button",
        { className: "quiet", onclick: () => look(number).catch(report) },
        title,
        element("small", {}, facts.join(" · ")),
      ),
    );
  }

  /** @param {number} page */
  async function fetchPage(page) {
    const asked = listed;
    const { results, next } = await callTask(editor.task, `revisions/?page=${page}`);
    if (asked !== listed) return;
    list[page > 1 ? "append" : "replaceChildren"](...results.map(item));
    [pages, more.hidden] = [page, !next];
  }

  function follow() {
    const now = `${editor.task.id} ${editor.task.revision}`;
    if (!editor.old) dismiss("old");
    if (panel.hidden || now === listed) return;
    listed = now;
    fetchPage(1).catch(report);
  }
  editor.on("change", follow);
  editor.on("saved", follow);
  more.addEventListener("click", () => fetchPage(pages + 1).catch(report));
  panel.addEventListener("show", () => {
    listed = "";
    follow();
  });
}
