// The list of all stored work, and the file that takes it to another address or browser.
import { counted, DATA, make, part, say, show } from "web/dom.js";
import { download } from "web/files.js";
import { attempt, current, inTurn, kinds, leaving, resume } from "web/session.js";
import * as store from "web/store.js";

/** @import { Contents, Entry } from "web/store.js" */

/** How a file of the history begins. */
const SIGNATURE = '{"gridwright history":1,';
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium" });

/** @param {Entry} entry */
export function buttonFor(entry) {
  const choice = make("button", { className: "entry", onclick: () => leaving(() => resume(entry)) });
  choice.append(
    make("img", { src: entry.picture, alt: "" }),
    make("b", { textContent: entry.name }),
    make("span", { textContent: `${entry.size} · ${entry.summary}` }),
    make("small", { textContent: WHEN.format(entry.time) }),
  );
  choice.ariaCurrent = String(entry.key === current?.entry.key);
  return choice;
}

/** @param {Entry} entry */
function row(entry) {
  const remove = () => {
    if (confirm(`Delete ${entry.name} (${entry.summary}) for good?`)) store.remove(entry.key);
    inTurn(listHistory);
  };
  const ariaLabel = `Delete ${entry.name}, ${entry.summary}`;
  const [item, disabled] = [make("li", { className: "line" }), entry.key === current?.entry.key];
  item.append(
    buttonFor(entry),
    make("button", { type: "button", textContent: "✕", ariaLabel, disabled, onclick: remove }),
  );
  return item;
}

export async function listHistory() {
  await store.refresh();
  part("entries").replaceChildren(...store.list().map(row));
  show({ address: DATA.wasm && location.protocol === "file:" ? "this file" : location.host });
}

export async function saveHistory() {
  await store.refresh();
  const all = await Promise.all(store.list().map(async (entry) => [entry, await store.read(entry.key)]));
  const text = JSON.stringify(all.filter(([, contents]) => contents));
  download("gridwright-history.json", `${SIGNATURE}"entries":${text}}\n`);
}

/** @param {Blob} file */
export const isHistory = async (file) => (await file.slice(0, SIGNATURE.length).text()) === SIGNATURE;

/**
 * Adds the entries of a saved history that this one lacks.
 * @param {Blob} file
 */
export async function openHistory(file) {
  const text = await file.text();
  /** @type {[Entry, Contents][] | undefined} */
  const entries = attempt(() => JSON.parse(text).entries);
  /** @param {[Entry, Contents]} pair */
  const isSound = ([{ kind, key, time }, { state }]) => kind in kinds && key && WHEN.format(time) && state;
  if (!entries || !attempt(() => entries.every(isSound)))
    throw new Error("That history is damaged or cut short.");
  await store.refresh();
  const known = new Set(store.list().map(({ key }) => key));
  const added = entries.filter(([{ key }]) => !known.has(key));
  for (const [entry, contents] of added) store.put(entry, contents);
  say(`Added ${added.length} of the file's ${counted(entries.length, "game")} to the history.`);
}
