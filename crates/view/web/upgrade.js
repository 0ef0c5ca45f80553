// Copies in, once, what earlier releases kept in the browser's local storage. It leaves that as it is.
import { DATA } from "web/dom.js";
import { attempt, digest, kinds, ORIGIN, randomId } from "web/session.js";
import { Unanswered } from "web/solver.js";
import * as store from "web/store.js";

/** The keys of release 0.1 end in the digest of the puzzle that the command began with. */
const KEY = /^gridwright\/([12])\/(ghosts|town)\/([^/]+)/;

/**
 * A game of ghosts may have had a drawing with it, which is now an entry of its own.
 * @param {string} kind
 * @param {any} old
 * @returns {import("web/session.js").Work[]}
 */
function works(kind, { draft, at, fault = null, ...state }) {
  const game = { kind, state: { ...state, fault }, at: Number(at) || 0 };
  if (!draft) return [game];
  const drafts = [state.maze, draft.maze]
    .map((maze) => ({ maze, typed: null }))
    .concat(draft.typed === null ? [] : draft);
  return [game, { kind: "drawing", state: { drafts }, at: drafts.length - 1 }];
}

/**
 * Release 0.1 stored no name and no point table. A town waits until its key shows which table it had: the one
 * that this page has, with the town's own game or with the game that this command began with.
 * @param {string} kind
 * @param {string} origin
 * @param {any} state
 */
function fromFirstRelease(kind, origin, state) {
  const [start, named] = [DATA.start?.cases[DATA.start.chosen], { ...state, points: DATA.points }];
  const own = digest(kinds[kind].puzzle(named));
  const begun = ORIGIN ?? (start?.kind === kind && digest(kinds[kind].puzzle(start.state)));
  if (kind === "town" && origin !== own && origin !== begun) return undefined;
  const name = own === begun ? DATA.start.name : `A ${kind === "town" ? "town" : "maze"} from release 0.1`;
  return { name, origin, time: Date.now(), state: kind === "town" ? named : state };
}

/** @returns {Promise<number>} how many could not be read. They are tried only once, and stay where they are. */
export async function upgrade() {
  const marks = new Set(await store.marks());
  let damaged = 0;
  for (const [key, text] of Object.entries(attempt(() => ({ ...localStorage })) ?? {})) {
    const [, release, kind, id] = key.match(KEY) ?? [];
    // The second release never changed an entry, and marked what it had copied in from the first.
    const mark = release === "1" ? `gridwright/2/imported/${digest([key, text])}` : key;
    if (!release || marks.has(mark) || (release === "1" && mark in localStorage)) continue;
    try {
      const old = release === "1" ? fromFirstRelease(kind, id, JSON.parse(text).state) : JSON.parse(text);
      for (const [index, work] of (old ? works(kind, old.state) : []).entries()) {
        const { card } = await kinds[work.kind].prepare(work.state);
        const puzzle = digest(kinds[work.kind].puzzle(work.state));
        const label = { name: String(old.name), origin: old.origin, time: Number(old.time) + index };
        const ids = { key: `${mark}/${index}`, line: randomId(), kind: work.kind, puzzle, at: work.at ?? 0 };
        store.put({ ...card, ...label, ...ids }, { state: work.state }, { mark });
      }
    } catch (error) {
      if (error instanceof Unanswered) throw error;
      store.leaveMark(mark);
      damaged++;
    }
  }
  await store.refresh();
  return damaged;
}
