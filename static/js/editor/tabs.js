/** The side panel's tabs. A panel is sent "show" as it comes into view. */

const tabs = [...document.querySelectorAll("button")].filter((button) => button.dataset.tab);

/** @type {(name: string, toggling?: boolean) => void} With `toggling`, a tab that is open gives way to the first. */
export function showTab(name, toggling = false) {
  const wanted = toggling && !document.getElementById(`panel-${name}`)?.hidden ? tabs[0].dataset.tab : name;
  for (const tab of tabs) {
    const panel = /** @type {HTMLElement} */ (document.getElementById(`panel-${tab.dataset.tab}`));
    panel.hidden = tab.dataset.tab !== wanted;
    tab.ariaSelected = String(!panel.hidden);
    if (!panel.hidden) panel.dispatchEvent(new Event("show"));
  }
}

for (const tab of tabs) tab.addEventListener("click", () => showTab(tab.dataset.tab ?? ""));
