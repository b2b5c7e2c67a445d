/** A list that reloads its page when it changes, and a file that is refused before it is sent. */

for (const select of document.querySelectorAll("select")) {
  if (select.dataset.submit !== undefined) select.addEventListener("change", () => select.form?.requestSubmit());
}

for (const input of document.querySelectorAll("input")) {
  const limit = Number(input.dataset.maxBytes);
  if (!limit) continue;
  input.addEventListener("change", () => {
    const isTooLarge = (input.files?.[0]?.size ?? 0) > limit;
    input.setCustomValidity(isTooLarge ? `An upload can have ${limit / 1e6} MB. Use “crowdlens import_model” on the server.` : "");
    input.reportValidity();
  });
}
