/**
 * Files of unfinished uploads, kept in the browser so that they go on after a reload.
 * A browser may refuse to keep one. The person is then asked to choose the file again.
 */

const MAX_BYTES = 2e9; // The browser copies what it keeps.

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T | undefined>}
 */
async function withStore(ask) {
  try {
    if (!database) {
      const opening = indexedDB.open("crowdlens-uploads");
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      database = answer(opening);
    }
    return await answer(ask((await database).transaction("files", "readwrite").objectStore("files")));
  } catch {
    return undefined;
  }
}

/** @type {(id: string, file: File) => unknown} */
export const keep = (id, file) => file.size <= MAX_BYTES && withStore((store) => store.put(file, id));

/** @type {(id: string) => Promise<File | undefined>} */
export const kept = (id) => withStore((store) => store.get(id));

/** @type {(id: IDBValidKey) => unknown} */
export const forget = (id) => withStore((store) => store.delete(id));

/** @param {string[]} ids */
export async function forgetAllBut(ids) {
  for (const id of (await withStore((store) => store.getAllKeys())) ?? []) if (!ids.includes(String(id))) forget(id);
}
