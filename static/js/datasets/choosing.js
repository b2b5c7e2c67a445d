/** What lists with filters and tick boxes have in common. Their elements may be replaced while a job runs. */

/**
 * Applies a filter as soon as it is chosen, and gives tick boxes a "whole page" box and ranges by Shift.
 * @param {string} name of the tick boxes
 * @param {(boxes: HTMLInputElement[]) => void} onChange gets all of them
 */
export function connectList(name, onChange) {
  const all = () => [...document.querySelectorAll("input")].filter((box) => box.name === name);
  let last = -1;

  function show() {
    const boxes = all();
    const ticked = boxes.filter((box) => box.checked).length;
    const whole = document.querySelector("#whole-page");
    if (!whole) return;
    Object.assign(whole, { checked: ticked === boxes.length, indeterminate: ticked > 0 && ticked < boxes.length });
    onChange(boxes);
  }

  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== "checkbox") return;
    const boxes = all();
    const at = boxes.indexOf(target);
    const range = shiftKey && last >= 0 ? boxes.slice(Math.min(at, last), Math.max(at, last) + 1) : [];
    for (const box of target.id === "whole-page" ? boxes : range) box.checked = target.checked;
    last = at;
    show();
  });
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.form?.id === "filters") target.form.submit();
  });
  // Coming back to the page, a browser puts its ticks back only after the scripts have run.
  addEventListener("pageshow", show);
}

/**
 * @param {number} count
 * @param {string} thing
 */
export function counted(count, thing) {
  return `${count.toLocaleString("en-GB")} ${thing}${count === 1 ? "" : "s"}`;
}
