/** Suggests the browser's own zone where a form has none chosen yet. */

export const ownZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const select = document.querySelector("select[data-time-zone]");
if (select instanceof HTMLSelectElement && !select.value) select.value = ownZone;
