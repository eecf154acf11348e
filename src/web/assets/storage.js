// Keeps the history while the tab lives, through a reload or a visit to another page.
//
// It is in sessionStorage, which belongs to the tab and can be written as the page goes away. That
// takes only text, so the files are in IndexedDB and the history has their keys.

import { BLANK } from "./history.js";

/** @import { History, State } from "./history.js" */

/** Other sites may share the origin, under other paths. */
const NAME = `robotscope ${new URL(".", location.href).pathname}`;

/** How many characters of the history are kept. Browsers allow about five million. */
const ROOM = 2_500_000;

/** Nothing tells when a tab has closed, so files are deleted after this many milliseconds. */
const LIFETIME = 7 * 24 * 60 * 60 * 1000;

/**
 * The key of each file that is stored. It starts with the time.
 * @type {WeakMap<ArrayBuffer, number[]>}
 */
const keys = new WeakMap();
/** @type {WeakSet<ArrayBuffer>} */
const offered = new WeakSet();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("robotscope");
    request.onupgradeneeded = () => request.result.createObjectStore("files");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {(files: IDBObjectStore) => IDBRequest<T>} action
 * @returns {Promise<T>}
 */
async function transact(action) {
  const transaction = (await (database ??= openDatabase())).transaction("files", "readwrite");
  const request = action(transaction.objectStore("files"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * Stores a file, once. If that fails it gets no key, and `save` tells.
 * @param {ArrayBuffer | null | undefined} file
 */
export async function keep(file) {
  if (!file || keys.has(file) || offered.has(file)) return;
  offered.add(file);
  const key = [Date.now(), Math.random()];
  const storing = transact((files) => files.put(file, key));
  await storing.then(() => keys.set(file, key)).catch(() => {});
}

/**
 * Saves the current step, and as many of those around it as fit.
 * @param {History} history
 * @returns {boolean} Whether the current step is safe.
 */
export function save({ steps, index }) {
  const byDistance = [...steps.keys()].sort((a, b) => Math.abs(a - index) - Math.abs(b - index));
  /** @type {Map<number, string>} */
  const kept = new Map();
  let room = ROOM;
  for (const place of byDistance) {
    const { source, base } = steps[place];
    if ([source?.file, base].some((file) => file && !keys.has(file))) break;
    const json = JSON.stringify(steps[place], (_, it) =>
      it instanceof ArrayBuffer ? keys.get(it) : it,
    );
    room -= json.length;
    if (room < 0 && place !== index) break;
    kept.set(place, json);
  }
  const places = [...kept.keys()].sort((a, b) => a - b);
  try {
    // An older history must not come back in place of one that could not be saved.
    sessionStorage.removeItem(NAME);
    if (!kept.has(index)) return false;
    const list = places.map((place) => kept.get(place)).join();
    sessionStorage.setItem(NAME, `{"index":${index - places[0]},"steps":[${list}]}`);
    return true;
  } catch {
    return false;
  }
}

/**
 * The history that was saved in this tab, if any, without the steps whose files are gone.
 * @returns {Promise<History | undefined>}
 */
export async function load() {
  const saved = JSON.parse(read());
  const expiry = Date.now() - LIFETIME;
  /** Steps that shared a file share it again. @type {Map<string, ArrayBuffer | undefined>} */
  const files = new Map();
  const revive = async (/** @type {number[]} */ key) => {
    if (!files.has(String(key))) files.set(String(key), await transact((it) => it.get(key)));
    const file = files.get(String(key));
    // One that has expired is stored again when its step is next shown.
    if (file && key[0] > expiry) keys.set(file, key);
    return file;
  };
  for (const step of saved?.steps ?? []) {
    if (step.source) step.source.file = await revive(step.source.file);
    if (step.base) step.base = await revive(step.base);
  }
  transact((it) => it.delete(IDBKeyRange.upperBound([expiry]))).catch(() => {});
  if (!saved) return undefined;

  /** @type {State[]} */
  const all = saved.steps.map((/** @type {State} */ step) => ({ ...BLANK, ...step }));
  const steps = all.filter(({ source, base }) => (!source || source.file) && base !== undefined);
  const index = steps.indexOf(all[saved.index]);
  if (index < 0) throw new Error("The browser no longer has the file that this tab held.");
  return { steps, index };
}

/** The saved JSON. A browser that blocks storage has none. */
function read() {
  try {
    return sessionStorage.getItem(NAME) ?? "null";
  } catch {
    return "null";
  }
}
