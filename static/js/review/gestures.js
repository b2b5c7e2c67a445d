const DRAG_PX = 4;

/**
 * Mouse, wheel and touch on the timeline. Places and distances are shares of its width.
 * @param {HTMLElement} surface
 * @param {object} on
 * @param {(share: number) => void} on.click
 * @param {(share: number | null) => void} on.hover
 * @param {(distance: number) => void} on.pan
 * @param {(factor: number, share: number) => void} on.zoom
 */
export function watchGestures(surface, on) {
  /** @type {Map<number, number>} */
  const pointers = new Map();
  let dragging = false;
  const shareOf = (/** @type {number} */ x) => (x - surface.getBoundingClientRect().left) / surface.clientWidth;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event.clientX);
    dragging = pointers.size > 1;
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX }) => {
    const before = pointers.get(pointerId);
    on.hover(before === undefined ? shareOf(clientX) : null);
    if (before === undefined) return;
    dragging ||= Math.abs(clientX - before) > DRAG_PX;
    if (!dragging) return;
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other === undefined) on.pan((before - clientX) / surface.clientWidth);
    else on.zoom((Math.abs(clientX - other) + DRAG_PX) / (Math.abs(before - other) + DRAG_PX), shareOf(other));
    pointers.set(pointerId, clientX);
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !dragging) on.click(shareOf(event.clientX));
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => on.hover(null));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) on.pan(event.deltaX / surface.clientWidth);
      else on.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), shareOf(event.clientX));
    },
    { passive: false },
  );
}
