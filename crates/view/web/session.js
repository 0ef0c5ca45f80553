// The work that this tab shows: actions on it in turn, each change kept in the store, and the ways to other work.
import { button, complain, DATA, find, say, show } from "web/dom.js";
import { transport } from "web/screen.js";
import { stopSearching } from "web/solver.js";
import * as store from "web/store.js";

/** @import { Card, Contents, Entry, File } from "web/store.js" */

/**
 * @typedef {object} Kind of work
 * @property {(state: any) => unknown} puzzle what all work on one puzzle has in common
 * @property {(state: any) => object} shown what a plan that is opened alone is read against
 * @property {(state: any, other: any) => boolean} holds whether it has all the work of another on its puzzle
 * @property {(state: any) => Promise<{card: Card, show: (at: number) => void}>} prepare asks all that it takes
 *   to show a state, and changes nothing until `show` is called
 * @property {() => unknown} [begin] what follows when it has just been opened
 * @typedef {{kind: string, state: any, at?: number, planned?: boolean}} Work as Rust hands it over
 * @typedef {"extends" | "corrects" | "departs"} Change The state before stays in the history: if it has work that
 *   the new one lacks; never, since the player has only corrected it; or always, to go back to.
 * @typedef {{key: string, line: string, at: number}} Bookmark
 */

const TAB = "gridwright/place";

/** @type {Record<string, Kind>} */
export const kinds = {};
/** @type {{entry: Entry, contents: Contents} | undefined} */
export let current;
/** @type {Bookmark | undefined} The work that was last left behind. */
let earlier;
let [lastTurn, waitingTurns] = [Promise.resolve(), 0];

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * FNV-1a, as in the keys of release 0.1.
 * @param {unknown} data
 */
export function digest(data) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(data))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16);
}

export const ORIGIN = DATA.start?.origin ? digest(DATA.start.origin) : undefined;

/**
 * Storage may be forbidden, and what it holds may be damaged.
 * @type {<T>(action: () => T) => T | undefined}
 */
export const attempt = (action) => {
  try {
    return action();
  } catch {
    return undefined;
  }
};

/**
 * Runs the user's actions one after another, however fast they come.
 * @param {() => unknown} action
 */
export function inTurn(action) {
  waitingTurns++;
  document.body.ariaBusy = "true";
  lastTurn = lastTurn
    .then(action)
    .then(() => (waitingTurns === 1 ? store.refresh() : undefined))
    .catch(complain)
    .then(() => {
      document.body.ariaBusy = String(--waitingTurns > 0);
    });
}

/**
 * The same actions, each waiting for its turn. One is dropped if another screen has come by then.
 * @param {Record<string, () => unknown>} actions
 * @returns {Record<string, () => void>}
 */
export function takingTurns(actions) {
  /** @param {() => unknown} action */
  const queued = (action) => () => {
    const kind = current?.entry.kind;
    inTurn(() => kind === current?.entry.kind && action());
  };
  return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, queued(action)]));
}

/**
 * Runs an action that goes to other work. A search is stopped first, and what it has found is kept.
 * @param {() => unknown} action
 */
export function leaving(action) {
  stopSearching();
  inTurn(action);
}

const now = () => Math.max(Date.now(), (store.list()[0]?.time ?? 0) + 1);
/** @param {Bookmark} bookmark */
const mark = ({ key, line, at }) => ({ key, line, at });

/** @param {Bookmark | undefined} bookmark Another tab may have gone on from its entry, and so replaced it. */
export const lookUp = (bookmark) =>
  store.list().find(({ key }) => key === bookmark?.key) ??
  store.list().find(({ line }) => line === bookmark?.line);

/** @returns {{run?: number, here?: Bookmark, earlier?: Bookmark}} where this tab was before a reload */
export const lastPlace = () => attempt(() => JSON.parse(sessionStorage.getItem(TAB) ?? "")) ?? {};
earlier = lastPlace().earlier;

function remember() {
  const place = { run: DATA.run, here: current && mark(current.entry), earlier };
  attempt(() => sessionStorage.setItem(TAB, JSON.stringify(place)));
  button("earlier").hidden = !current || !lookUp(earlier);
}

/**
 * Stores a change of the work that is shown.
 * @param {unknown} state
 * @param {Card} card
 * @param {Change} [change]
 */
export function keep(state, card, change = "extends") {
  if (!current) return;
  const { entry, contents } = current;
  const isHeld = () => change === "extends" && kinds[entry.kind].holds(state, contents.state);
  const replaces = state === contents.state || change === "corrects" || isHeld();
  if (!replaces || change === "departs") earlier = mark(entry);
  if (state === contents.state) return remember();
  const ids = { key: randomId(), line: replaces ? entry.line : randomId() };
  current = { entry: { ...entry, ...card, ...ids, time: now() }, contents: { ...contents, state } };
  store.put(current.entry, current.contents, { replaced: replaces ? entry.key : "" });
  remember();
}

/** Notes the step that the clock is bound for. */
export function rest() {
  if (!current || current.entry.at === transport.goal) return;
  store.touch(Object.assign(current.entry, { at: transport.goal }));
  remember();
}

/**
 * Shows other work, and stores it. If it cannot be shown, nothing changes.
 * @param {Omit<Entry, keyof Card | "time">} label
 * @param {Contents} contents
 * @param {boolean} [replaces] whether the work that is left is not worth keeping
 */
async function present(label, contents, replaces = false) {
  const prepared = await kinds[label.kind].prepare(contents.state);
  const left = current?.entry.key === label.key ? undefined : current?.entry;
  if (left && !replaces) earlier = mark(left);
  current = { entry: { ...label, ...prepared.card, time: now(), origin: ORIGIN ?? label.origin }, contents };
  store.put(current.entry, contents, { replaced: replaces ? left?.key : "" });
  entitle();
  prepared.show(label.at);
  scrollTo(0, 0);
}

function entitle() {
  const [title, file] = [current?.entry.name ?? "gridwright", current?.contents.file];
  show({ title });
  document.title = current ? `${title} · gridwright` : title;
  const choice = find("case", HTMLSelectElement);
  const options =
    file?.cases.map((_, index) => new Option(`Case ${index + 1} of ${file.cases.length}`)) ?? [];
  choice.replaceChildren(...options);
  Object.assign(choice, { hidden: !file, selectedIndex: file?.chosen });
  remember();
}

/** Leaves the work for the start screen. */
export function close() {
  earlier = current ? mark(current.entry) : earlier;
  current = undefined;
  entitle();
}

/**
 * Goes back to work in the history.
 * @param {Bookmark | undefined} bookmark
 */
export async function resume(bookmark = earlier) {
  await store.refresh();
  const entry = lookUp(bookmark);
  const contents = entry && (await store.read(entry.key));
  if (!bookmark || !entry || !contents) return say("That has been deleted from the history.", "fault");
  await present({ ...entry, at: bookmark.at }, contents);
}

/**
 * Shows a puzzle with the latest work on it, or a plan for one. It goes by the name and the file of the work
 * that is shown, unless it is given others.
 * @param {Work} work
 * @param {{name?: string, file?: File | null, replaces?: boolean, goesOn?: boolean}} [options] `goesOn` takes a
 *   stored line that goes further than a legal plan in place of it
 */
export async function open({ kind, state, at = 0, planned }, options = {}) {
  const { name = current?.entry.name ?? "", file = current?.contents.file, replaces, goesOn } = options;
  const [{ holds }, puzzle] = [kinds[kind], digest(kinds[kind].puzzle(state))];
  const title = file ? `${file.name}, case ${file.chosen + 1}` : name;
  const isExact = planned && (state.fault || !goesOn);
  await store.refresh();
  for (const entry of store.list().filter((entry) => entry.kind === kind && entry.puzzle === puzzle)) {
    const stored = (await store.read(entry.key))?.state;
    if (!attempt(() => holds(stored, state) && (!isExact || holds(state, stored)))) continue;
    const contents = { state: isExact ? { ...stored, fault: state.fault } : stored, file };
    return present({ ...entry, name: title, at: isExact ? at : entry.at }, contents, replaces);
  }
  const label = { key: randomId(), line: randomId(), kind, name: title, puzzle, at };
  return present(label, { state, file }, replaces);
}
