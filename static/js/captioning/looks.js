/** In the gallery of an evaluation: lights up the cells of the picture that a word looked at. */

const SHADE = 0.8;

/** @type {(event: Event, on: boolean) => void} */
function show({ target }, on) {
  if (!(target instanceof HTMLElement && target.dataset.looks)) return;
  const looks = target.dataset.looks.split(",").map(Number);
  const canvas = target.closest(".captioned")?.querySelector("canvas");
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return;
  const shade = context.createImageData(canvas.width, canvas.height);
  for (const [cell, tenths] of looks.entries()) shade.data[4 * cell + 3] = on ? 255 * SHADE * (1 - tenths / 10) : 0;
  context.putImageData(shade, 0, 0);
}

for (const name of ["pointerover", "focusin"]) document.addEventListener(name, (event) => show(event, true));
for (const name of ["pointerout", "focusout"]) document.addEventListener(name, (event) => show(event, false));
