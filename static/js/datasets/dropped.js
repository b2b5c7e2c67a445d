/** The files of a drop, with the folders that they lie in. */

/** @typedef {{name: string, read: () => Promise<File>}} Found */

/**
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<Found>}
 */
async function* walk(entry) {
  if (entry.isFile) {
    const read = () => new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    yield { name: entry.fullPath.slice(1), read };
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // A reader gives a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return;
    for (const inner of entries) yield* walk(inner);
  }
}

/** @param {File} file @returns {Found} */
export function chosen(file) {
  return { name: file.webkitRelativePath || file.name, read: async () => file };
}

/** @param {DataTransfer} transfer */
export async function dropped(transfer) {
  // The items are gone once the event is over, so all are taken before the first wait.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  /** @type {Found[]} */
  const found = [];
  for (const item of items) {
    if (item instanceof File) found.push(chosen(item));
    else if (item) for await (const file of walk(item)) found.push(file);
  }
  return found;
}
