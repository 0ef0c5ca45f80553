// The one store of all that a user has made or opened: the browser's IndexedDB, shared by all tabs.
//
// The work under a key never changes. A change is put under a new key, in the same transaction that takes away
// the entry which it replaces. So no action, failure or other tab can overwrite anything.
import { part } from "web/dom.js";

/**
 * @typedef {{summary: string, size: string, picture: string}} Card what tells one entry from another
 * @typedef {object} Label
 * @property {string} key
 * @property {string} line an id that passes to the entry which replaces this one
 * @property {string} kind
 * @property {string} name
 * @property {string} puzzle a digest, which all work on one puzzle shares
 * @property {string} [origin] the digest of the generated puzzle that its command began with
 * @property {number} time
 * @property {number} at the step that was last shown
 * @typedef {Card & Label} Entry
 * @typedef {{name: string, cases: import("web/session.js").Work[], chosen: number}} File one of several cases
 * @typedef {{state: any, file?: File | null}} Contents read only when they are needed, since they can be large
 */

/** `marks` remembers what has been copied in from earlier releases. */
const TABLES = ["entries", "contents", "marks"];

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("gridwright", 1);
  request.onupgradeneeded = () => TABLES.forEach((table) => request.result.createObjectStore(table));
  return result(request);
}

/** The browser may forbid it. */
const database = await connect().catch(() => undefined);
/** @type {Entry[]} */
let stored = [];
/** @type {Map<string, [Entry, Contents]>} What is on its way in, or was refused and lasts as long as the page. */
const unstored = new Map();
/** @type {Set<Promise<unknown>>} */
const writes = new Set();

addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

/** @param {string} name */
const table = (name) => database?.transaction(name).objectStore(name);

/** Waits for this tab's writes, and takes in those of other tabs. */
export async function refresh() {
  await Promise.all(writes);
  const entries = table("entries");
  stored = entries ? await result(entries.getAll()) : [];
}

/** The newest first. */
export function list() {
  const all = [
    ...stored.filter(({ key }) => !unstored.has(key)),
    ...[...unstored.values()].map(([entry]) => entry),
  ];
  return all.sort((one, other) => other.time - one.time);
}

/**
 * @param {string} key
 * @returns {Promise<Contents | undefined>}
 */
export async function read(key) {
  const contents = table("contents");
  return unstored.get(key)?.[1] ?? (contents && result(contents.get(key)));
}

/** @returns {Promise<IDBValidKey[]>} */
export async function marks() {
  const all = table("marks");
  return all ? result(all.getAllKeys()) : [];
}

/**
 * Makes all of a change or none.
 * @param {(...tables: IDBObjectStore[]) => void} change
 * @param {() => void} [then] if it is made
 */
function write(change, then) {
  const done = new Promise((resolve, reject) => {
    const transaction = /** @type {IDBDatabase} */ (database).transaction(TABLES, "readwrite");
    Object.assign(transaction, { oncomplete: resolve, onabort: reject });
    change(...TABLES.map((name) => transaction.objectStore(name)));
  })
    .then(then, () => {})
    .then(() => {
      writes.delete(done);
      part("unstored").hidden = unstored.size === 0 || writes.size > 0;
    });
  writes.add(done);
}

/**
 * @param {Entry} entry
 * @param {Contents} contents
 * @param {{replaced?: string, mark?: string}} [also] the key of an entry to take away, and a mark to leave
 */
export function put(entry, contents, { replaced = "", mark = "" } = {}) {
  unstored.delete(replaced);
  unstored.set(entry.key, [entry, contents]);
  write(
    (entries, allContents, marks) => {
      allContents.delete(replaced);
      allContents.put(contents, entry.key);
      entries.delete(replaced);
      entries.put(entry, entry.key);
      if (mark) marks.put(true, mark);
    },
    () => {
      unstored.delete(entry.key);
      stored = [...stored.filter(({ key }) => key !== replaced && key !== entry.key), entry];
    },
  );
}

/**
 * Notes the step that an entry shows, unless another tab has replaced it.
 * @param {Entry} entry
 */
export function touch(entry) {
  write((entries) => {
    const found = entries.getKey(entry.key);
    found.onsuccess = () => found.result && entries.put(entry, entry.key);
  });
}

/** @param {string} key */
export function remove(key) {
  unstored.delete(key);
  write((entries, contents) => [entries, contents].forEach((table) => table.delete(key)));
}

/** @param {string} mark */
export function leaveMark(mark) {
  write((_entries, _contents, marks) => marks.put(true, mark));
}
