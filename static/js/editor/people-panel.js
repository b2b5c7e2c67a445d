/** The list of people, and the parts of whoever is selected. Only the rows in view exist, so any crowd is cheap. */

import { find } from "../dom.js";
import { oncePerFrame } from "../review/canvas.js";
import { isSmall } from "./anatomy.js";
import { counted, element } from "./notices.js";
import { hasProposal, isOnlyProposed, isProposed, NAMES, PARTS, partsOf, shapeOf } from "./people.js";
import { sizeText } from "./stage.js";

/** @import {Editor} from "./editor.js" */
/** @import {Person} from "./people.js" */

const ROW_PX = matchMedia("(pointer: coarse)").matches ? 44 : 32;
const ORIGINS = { drawn: "drawn", accepted: "accepted", imported: "imported", model: "proposed" };

/** @type {(editor: Editor, person: Person, index: number) => HTMLElement} */
function row(editor, person, index) {
  const swatches = PARTS.map((part) =>
    element("i", {
      className: `swatch ${part} ${person[part] ? (isProposed(person, part) ? "proposed" : "") : "absent"}`,
      title: NAMES[part],
    }),
  );
  const flags = {
    proposed: hasProposal(person),
    occluded: person.occluded,
    small: partsOf(person).some((part) => isSmall(shapeOf(person, part), editor.task)),
    hidden: editor.hidden.has(person.id),
    locked: editor.locked.has(person.id),
  };
  const words = Object.entries(flags).flatMap(([word, on]) => (on ? [word] : []));
  const made = element(
    "div",
    { role: "option", ariaSelected: String(editor.selected.has(person.id)) },
    element("b", {}, String(index + 1)),
    ...swatches,
    element("span", {}, words.join(", ")),
  );
  made.style.top = `${index * ROW_PX}px`;
  made.style.height = `${ROW_PX}px`;
  made.dataset.index = String(index);
  return made;
}

/** @param {Editor} editor */
function showSelection(editor) {
  const { held, selected, labels } = editor;
  const person = selected.size === 1 ? editor.chosen[0] : undefined;
  find("#selection", HTMLElement).hidden = !selected.size && !held;
  let title = person ? `Person ${labels.people.indexOf(person) + 1}` : counted(selected.size, "person", "people");
  if (held?.kind === "ignored") title = `Ignored region, ${sizeText(held.shape)}`;
  find("#selection h3", HTMLElement).textContent = title;
  find("#verdict", HTMLElement).hidden = !editor.chosen.some(hasProposal);
  for (const part of PARTS) {
    const [button, shape, origin] = [find(`[data-part=${part}]`, HTMLElement), person?.[part], person?.origins[part]];
    button.hidden = !shape;
    button.ariaPressed = String(held?.kind === part);
    if (shape && origin) {
      const size = part === "point" ? "" : `${sizeText(shape)}${isSmall(shape, editor.task) ? ", small" : ""} · `;
      find("small", HTMLElement, button).textContent = size + ORIGINS[origin];
    }
  }
}

/** @param {Editor} editor */
function showCounts({ labels }) {
  const proposals = labels.people.filter(hasProposal).length;
  find("#people-count", HTMLElement).textContent = String(
    labels.people.filter((person) => !isOnlyProposed(person)).length,
  );
  find("#proposals", HTMLElement).hidden = !proposals;
  find("#proposals strong", HTMLElement).textContent = `${counted(proposals, "person", "people")} with proposals`;
  find("#no-people", HTMLElement).hidden = labels.people.length > 0;
  find("#no-people h3", HTMLElement).textContent = labels.nobody ? "Marked as empty" : "Nobody is labelled yet";
}

/** @param {Editor} editor */
export function listPeople(editor) {
  const [scroller, list] = [find("#people-scroller", HTMLElement), find("#people", HTMLElement)];
  /** @type {unknown} */
  let revealed;
  const show = oncePerFrame(() => {
    const { people } = editor.labels;
    showCounts(editor);
    showSelection(editor);
    list.style.height = `${people.length * ROW_PX}px`;
    const place = people.findIndex(({ id }) => editor.selected.has(id));
    const [top, high] = [place * ROW_PX, scroller.clientHeight];
    if (place >= 0 && revealed !== people[place].id)
      scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + ROW_PX - high), top);
    revealed = people[place]?.id;
    const first = Math.floor(scroller.scrollTop / ROW_PX);
    list.replaceChildren(
      ...people.slice(first, first + high / ROW_PX + 2).map((person, offset) => row(editor, person, first + offset)),
    );
  });
  /** @type {(event: Event) => Person | undefined} */
  const personAt = ({ target }) =>
    editor.labels.people[Number(target instanceof Element ? target.closest("div")?.dataset.index : -1)];

  editor.on("change", show);
  scroller.addEventListener("scroll", show);
  new ResizeObserver(show).observe(scroller);
  list.addEventListener("click", (event) => {
    const person = personAt(event);
    if (!person) return;
    if (event.shiftKey || event.ctrlKey || event.metaKey) editor.toggleSelected(person.id);
    else editor.goTo(person);
  });
  for (const name of ["pointerover", "pointerleave"]) {
    list.addEventListener(name, (event) => Object.assign(editor, { hovered: personAt(event) }).tell("motion"));
  }
  for (const part of PARTS)
    find(`[data-part=${part}]`, HTMLElement).addEventListener("click", () => editor.select(editor.selected, part));
}
