const DRAG_PX = 4;

/**
 * Mouse, wheel and touch on the timeline. Places and distances are shares of its width.
 * @param {HTMLElement} surface
 * @param {object} on
 * @param {(share: number, y: number) => void} on.click `y` is in pixels from its top.
 * @param {(place: {share: number, y: number} | null) => void} on.hover
 * @param {(distance: number) => void} [on.pan]
 * @param {(factor: number, share: number) => void} [on.zoom]
 * @param {(from: number, to: number) => void} [on.select] A drag with Shift.
 */
export function watchGestures(surface, on) {
  /** @type {Map<number, number>} */
  const pointers = new Map();
  let dragging = false;
  /** @type {number | null} */
  let anchor = null;
  const depthOf = (/** @type {number} */ y) => y - surface.getBoundingClientRect().top;
  const shareOf = (/** @type {number} */ x) => (x - surface.getBoundingClientRect().left) / surface.clientWidth;

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event.clientX);
    dragging = pointers.size > 1;
    anchor = event.shiftKey && on.select ? shareOf(event.clientX) : null;
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const before = pointers.get(pointerId);
    on.hover(before === undefined ? { share: shareOf(clientX), y: depthOf(clientY) } : null);
    if (before === undefined) return;
    dragging ||= Math.abs(clientX - before) > DRAG_PX;
    if (!dragging) return;
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (anchor !== null) on.select?.(anchor, shareOf(clientX));
    else if (other === undefined) on.pan?.((before - clientX) / surface.clientWidth);
    else on.zoom?.((Math.abs(clientX - other) + DRAG_PX) / (Math.abs(before - other) + DRAG_PX), shareOf(other));
    pointers.set(pointerId, clientX);
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !dragging) on.click(shareOf(event.clientX), depthOf(event.clientY));
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", () => on.hover(null));
  surface.addEventListener(
    "wheel",
    (event) => {
      if (!on.pan || !on.zoom) return;
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) on.pan(event.deltaX / surface.clientWidth);
      else on.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), shareOf(event.clientX));
    },
    { passive: false },
  );
}
