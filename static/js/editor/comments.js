/** Comments: their list, and writing one, pinned to a spot or not. */

import { find } from "../dom.js";
import { element } from "./notices.js";
import { callTask } from "./server.js";
import { showTab } from "./tabs.js";

/** @import {Point} from "../footage/geometry.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Comment} from "./server.js" */

/**
 * Returns the function that starts a comment at a spot.
 * @type {(editor: Editor, report: (error: unknown) => void) => (at: Point) => void}
 */
export function listComments(editor, report) {
  const [form, text] = [find("#comment-form", HTMLFormElement), find("#comment-text", HTMLTextAreaElement)];
  let shown = "";

  /** @type {(comment: Comment, index: number) => HTMLElement} */
  function item(comment, index) {
    const { task, view } = editor;
    const { x, y } = comment;
    const done = element("input", { type: "checkbox", checked: comment.resolved, disabled: !task.can_edit });
    done.onchange = async () => {
      const saved = await callTask(task, `comments/${comment.id}/`, "PATCH", { resolved: done.checked }).catch(report);
      done.checked = Object.assign(comment, saved).resolved;
      editor.refresh();
    };
    const spot =
      x !== null &&
      y !== null &&
      element(
        "button",
        { className: "pin", title: "Show the spot", onclick: () => view.zoomTo([x - 70, y - 70, x + 70, y + 70]) },
        String(index + 1),
      );
    const head = element(
      "div",
      { className: "row" },
      spot || "",
      element("strong", {}, comment.author),
      element("label", { className: "small" }, done, "Done"),
    );
    return element("li", { className: comment.resolved ? "resolved" : "" }, head, element("p", {}, comment.text));
  }

  editor.on("change", () => {
    const { id, comments, can_edit } = editor.task;
    const now = JSON.stringify([id, comments, can_edit, editor.pin]);
    if (now === shown) return;
    shown = now;
    find("#comments", HTMLElement).replaceChildren(...comments.map(item));
    find("#comment-count", HTMLElement).textContent = String(
      comments.filter((comment) => !comment.resolved).length || "",
    );
    find("#comment-form label", HTMLElement).textContent = editor.pin
      ? "What is wrong at this spot?"
      : "A comment on the whole frame";
    form.hidden = !can_edit;
  });
  editor.on("open", () => {
    const waiting = editor.task.comments.some((comment) => !comment.resolved);
    if (waiting) showTab("comments");
    else if (!find("#panel-comments", HTMLElement).hidden) showTab("people");
  });

  function close() {
    editor.pin = null;
    editor.refresh();
    find("#stage", HTMLElement).focus();
  }
  text.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (text.readOnly) return;
    const { task, pin } = editor;
    text.readOnly = true;
    try {
      task.comments.push(await callTask(task, "comments/", "POST", { text: text.value, x: pin?.[0], y: pin?.[1] }));
      text.value = "";
      close();
    } catch (error) {
      report(error);
    }
    text.readOnly = false;
  });

  return (at) => {
    editor.pin = at;
    editor.use("select");
    showTab("comments");
    text.focus();
  };
}
