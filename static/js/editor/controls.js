/** Connects the keyboard and the buttons to the commands, and writes the help. */

import { find } from "../dom.js";
import { element } from "./notices.js";

/** @import {Command, Commands} from "./commands.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Pointer} from "./pointer.js" */

/**
 * Such as "Ctrl+Shift+Z". Digits go by their place, and so do letters on a keyboard that is not Latin.
 * @param {KeyboardEvent} event
 */
function keyOf(event) {
  const isSign = ["+", "-", "=", "?"].includes(event.key);
  const byPlace = !isSign && !/^[a-z]$/i.test(event.key) && event.code.match(/^(?:Digit|Key)(.)$/)?.[1];
  const name = byPlace || (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const held = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && !isSign && "Shift",
  ];
  return [...held.filter(Boolean), name].join("+");
}

/** @type {(command: Command) => string | undefined} */
const keysOf = (command) => command.shown ?? command.keys[0];

/** @type {(command: Command) => boolean} */
const canRun = (command) => !command.when || !!command.when();

/** @param {Commands} commands */
function writeHelp(commands) {
  const groups = Object.entries(commands).map(([group, members]) => {
    const rows = Object.values(members)
      .filter((command) => keysOf(command) && command.listed !== false)
      .flatMap((command) => [
        element("dt", {}, element("kbd", {}, keysOf(command) ?? "")),
        element("dd", {}, command.label),
      ]);
    return element("section", {}, element("h3", {}, group), element("dl", { className: "facts" }, ...rows));
  });
  find("#keys", HTMLElement).prepend(...groups);
}

/** @type {(editor: Editor, pointer: Pointer, commands: Commands, report: (error: unknown) => void) => void} */
export function connect(editor, pointer, commands, report) {
  const { stage } = pointer;
  /** @type {Record<string, Command>} */
  const byName = Object.assign({}, ...Object.values(commands));
  const byKey = new Map(Object.values(byName).flatMap((command) => command.keys.map((key) => [key, command])));
  /** @type {(command: Command, key?: string) => Promise<unknown>} */
  const run = (command, key = "") => (async () => canRun(command) && command.run(key))().catch(report);
  const pan = (/** @type {boolean} */ on) => {
    pointer.panning = stage.classList.toggle("panning", on);
  };

  addEventListener("keydown", (event) => {
    const [key, target] = [keyOf(event), /** @type {HTMLElement} */ (event.target)];
    const isTyping = target.matches("textarea, select, input:not([type=checkbox], [type=range])");
    if (isTyping || document.querySelector("dialog[open]")) {
      // The Enter that opened a question must not also answer it.
      if (event.repeat && event.key === "Enter") event.preventDefault();
      else if (key === "Ctrl+Enter" && isTyping) target.closest("form")?.querySelector("button")?.click();
      return;
    }
    const onPicture = target === stage || target === document.body;
    if (!onPicture && (/Tab|^Enter| /.test(key) || (key.includes("Arrow") && target.matches("input")))) return;
    const command = byKey.get(key);
    if (!command && key !== " ") return;
    event.preventDefault();
    if (!command) pan(true);
    else if ((command.repeats || !event.repeat) && (!pointer.isBusy || key === "Escape")) run(command, key);
  });
  addEventListener("keyup", (event) => event.key === " " && pan(false));
  addEventListener("blur", () => pan(false));
  // After a click, keys go to the picture again. A press of Enter or Space has no `detail`, and keeps its place.
  addEventListener("click", ({ target, detail }) => {
    const clicked =
      detail && target instanceof Element && target.closest("button, [role=option], [type=range], [type=checkbox]");
    if (clicked && !document.querySelector("dialog[open]")) stage.focus({ preventScroll: true });
  });

  const buttons = [...document.querySelectorAll("button")].flatMap((button) => {
    const command = byName[button.dataset.command ?? ""];
    if (!command) return [];
    button.title = keysOf(command) ? `${command.label} (${keysOf(command)})` : command.label;
    if (!button.textContent?.trim()) button.ariaLabel = command.label;
    button.addEventListener("click", () => run(command));
    return [{ button, command }];
  });
  editor.on("change", () => {
    for (const { button, command } of buttons) {
      button.disabled = !canRun(command);
      if (command.pressed) button.ariaPressed = String(command.pressed());
    }
  });
  writeHelp(commands);
}
