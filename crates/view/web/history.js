// The one history of a player's work, in the browser's storage, shared by all tabs.
//
// An entry is never changed. Each action adds one under a new key, and an entry goes only when the new one
// holds all of its work, when it is what the player has just corrected, or when the player deletes it. So no
// action, failure or other tab can overwrite anything.

/** It is part of each key, so that no release touches another's games. */
const PREFIX = "gridwright/2/";

/**
 * @template State
 * @typedef {object} Entry
 * @property {string} name of the puzzle
 * @property {string} origin the digest of what the command began with
 * @property {string} line an id that passes to the entry which replaces this one
 * @property {number} time
 * @property {string} summary
 * @property {State} state
 */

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

/**
 * Storage may be full or forbidden, and what it holds may be damaged.
 * @template T
 * @param {() => T} action
 * @returns {T | undefined}
 */
export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @type {(key: string, text: string) => boolean} */
const store = (key, text) => attempt(() => (localStorage.setItem(key, text), true)) ?? false;

/** @template State */
export class History {
  #kind;
  #holds;
  /** @type {Map<string, Entry<State> | undefined>} By key; `undefined` if it is damaged. */
  #entries = new Map();
  /** @type {Set<string>} The keys that the browser would not store. They last as long as the page. */
  unstored = new Set();

  /**
   * @param {string} kind
   * @param {(state: State, other: State) => boolean} holds whether `state` has all the work of `other`
   */
  constructor(kind, holds) {
    this.#kind = kind;
    this.#holds = holds;
  }

  /** @returns {[key: string, entry: Entry<State>][]} the newest first */
  list() {
    const stored = attempt(() => Object.keys(localStorage)) ?? [];
    const keys = [...stored.filter((key) => key.startsWith(`${PREFIX}${this.#kind}/`)), ...this.unstored];
    /** @param {string} key */
    const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? ""));
    this.#entries = new Map(keys.map((key) => [key, this.#entries.get(key) ?? read(key)]));
    const sound = [...this.#entries].filter(([, entry]) => entry?.state && Number.isFinite(entry.time));
    return /** @type {[string, Entry<State>][]} */ (sound).sort(
      ([, one], [, other]) => other.time - one.time,
    );
  }

  /**
   * @param {Omit<Entry<State>, "line" | "time">} work
   * @param {string} [corrected] the key of an entry that this one replaces, whatever it holds
   * @returns {[key: string, entry: Entry<State>]}
   */
  add(work, corrected) {
    const all = this.list();
    const replaced = all.filter(
      ([key, { state }]) => key === corrected || attempt(() => this.#holds(work.state, state)),
    );
    const time = Math.max(Date.now(), (all[0]?.[1].time ?? 0) + 1);
    const entry = { ...work, line: replaced[0]?.[1].line ?? randomId(), time };
    const key = `${PREFIX}${this.#kind}/${randomId()}`;
    this.#entries.set(key, entry);
    const stored = store(key, JSON.stringify(entry));
    if (!stored) this.unstored.add(key);
    for (const [old] of replaced) if (stored || this.unstored.has(old)) this.remove(old);
    return [key, entry];
  }

  /** @param {string} key */
  remove(key) {
    this.unstored.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  /**
   * Copies in, once, what release 0.1 stored for `origin`, with any game that it set aside.
   * @param {string} origin
   * @param {(state: any) => Omit<Entry<State>, "line" | "time">} upgrade
   * @returns {{added: [key: string, entry: Entry<State>] | undefined, damaged: boolean}} of its main game
   */
  importRelease(origin, upgrade) {
    const main = `gridwright/1/${this.#kind}/${origin}`;
    const [, outcome] = [`${main}/unreadable`, main].map((key) => {
      const text = attempt(() => localStorage.getItem(key));
      const mark = `${PREFIX}imported/${digest([key, text])}`;
      if (!text || localStorage.getItem(mark) !== null) return { added: undefined, damaged: false };
      const added = attempt(() => this.add(upgrade(JSON.parse(text).state)));
      if (!added || !this.unstored.has(added[0])) store(mark, "");
      return { added, damaged: !added };
    });
    return outcome;
  }
}
