/** A row of on-off buttons, which the browser remembers. */
export class Switches {
  /**
   * @param {HTMLElement} row
   * @param {() => void} onChange
   */
  constructor(row, onChange) {
    this.buttons = [...row.querySelectorAll("button")];
    for (const button of this.buttons) {
      const key = `review.${row.id}.${button.dataset.name}`;
      button.ariaPressed = localStorage.getItem(key) ?? button.ariaPressed;
      button.addEventListener("click", () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        localStorage.setItem(key, button.ariaPressed);
        onChange();
      });
    }
  }

  get chosen() {
    return new Set(this.buttons.filter((button) => button.ariaPressed === "true").map(({ dataset }) => `${dataset.name}`));
  }
}
