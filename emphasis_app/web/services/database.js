// Files in the browser's IndexedDB.

/**
 * Gives undefined where the browser refuses storage.
 * @template T
 * @param {{name: string, store: string, keyPath: string}} database It has that one store.
 * @param {(store: IDBObjectStore) => Promise<T>} work
 */
export async function inDatabase({ name, store, keyPath }, work) {
  try {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store, { keyPath });
    return await work((await settled(opening)).transaction(store, "readwrite").objectStore(store));
  } catch {
    return undefined;
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
  });
}
