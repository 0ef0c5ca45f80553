// What a page for playing needs beyond a replay: actions in turn, each kept in the history, and the list of it.
import { button, complain, make, onClicks, part, say, setTitle } from "web/dom.js";
import { encode, onFiles } from "web/files.js";
import { attempt, digest, History } from "web/history.js";
import { ask, host, Unanswered } from "web/questions.js";

/** @import { Entry } from "web/history.js" */

/**
 * @template State
 * @typedef {object} Opening a puzzle as Rust hands it over; see `src/play.rs`
 * @property {string} kind
 * @property {string} name
 * @property {State} state
 * @property {unknown} identity
 * @property {"generated" | "puzzle" | "plan"} source
 * @property {number} run of the command that serves it
 */

/**
 * @template State
 * @typedef {object} Game what differs between the puzzles
 * @property {string} generatedName
 * @property {(state: State, other: State) => boolean} samePuzzle
 * @property {(state: State, other: State) => boolean} holds whether `state` has all the work of `other`
 * @property {(stored: any) => State} upgrade from the state that release 0.1 stored
 * @property {(state: State) => Promise<() => void>} prepare asks all that it takes to show a state, and
 *   changes nothing until what it returns is called
 * @property {() => State} state of what is shown
 * @property {() => string} summary of what is shown
 */

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const TAB = "gridwright/tab";

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** @template {{fault: unknown}} State */
export class Session {
  #start;
  #game;
  /** @type {History<State>} */
  #history;
  #name = "";
  #origin;
  /** @type {[key: string, entry: Entry<State>] | undefined} What is shown. */
  #current;
  /** @type {string | undefined} The key of the work that was last left behind. */
  #earlier;
  /** @type {Blob[]} Files that wait for the rest of their puzzle. */
  #held = [];
  #lastTurn = Promise.resolve();
  #waitingTurns = 0;

  /**
   * @param {Opening<State>} start
   * @param {Game<State>} game
   */
  constructor(start, game) {
    this.#start = start;
    this.#game = game;
    this.#origin = digest(start.identity);
    this.#history = new History(start.kind, game.holds);
    addEventListener("storage", () => this.#list());
    addEventListener("beforeunload", (event) => this.#history.unstored.size > 0 && event.preventDefault());
    onClicks({ earlier: () => this.inTurn(() => this.#return(this.#earlier)) });
    onFiles((files) => this.inTurn(() => this.#openFiles(files)));
    this.inTurn(() => {});
  }

  get isOpen() {
    return this.#current !== undefined;
  }

  /**
   * Runs the player's actions one after another, however fast they come. Until a game has been opened, each
   * tries that again instead.
   * @param {() => unknown} action
   */
  inTurn(action) {
    this.#waitingTurns++;
    document.body.ariaBusy = "true";
    this.#lastTurn = this.#lastTurn
      .then(() => (this.isOpen ? action() : this.#resume()))
      .catch(complain)
      .then(() => {
        document.body.ariaBusy = String(--this.#waitingTurns > 0);
      });
  }

  /**
   * @param {Record<string, () => unknown>} actions
   * @returns {Record<string, () => void>} the same, each waiting for its turn
   */
  takingTurns(actions) {
    return Object.fromEntries(Object.entries(actions).map(([name, act]) => [name, () => this.inTurn(act)]));
  }

  /** Adds what is shown to the history. Whatever it lacks of the state before stays there too. */
  keep() {
    if (this.#hasChanged()) this.#add();
  }

  /** As `keep`, after the player's own small correction, of which the state before is not worth keeping. */
  correct() {
    if (this.#hasChanged()) this.#add(this.#current?.[0]);
  }

  /**
   * Shows other work. If that fails, nothing changes.
   * @param {string} name
   * @param {State} state
   * @param {() => void} [leave] called just before the change
   */
  async switchTo(name, state, leave) {
    const show = await this.#game.prepare(state);
    leave?.();
    setTitle((this.#name = name));
    show();
    this.#add();
  }

  #hasChanged() {
    return this.isOpen && JSON.stringify(this.#game.state()) !== JSON.stringify(this.#current?.[1].state);
  }

  /** @param {string} [corrected] */
  #add(corrected) {
    const before = this.#current?.[0];
    const [state, summary] = [this.#game.state(), this.#game.summary()];
    this.#current = this.#history.add({ name: this.#name, origin: this.#origin, summary, state }, corrected);
    if (this.#history.list().some(([key]) => key === before)) this.#earlier = before;
    const tab = JSON.stringify({ line: this.#current[1].line, run: this.#start.run });
    attempt(() => sessionStorage.setItem(TAB, tab));
    this.#list();
  }

  /** Opens this tab's work after a reload, or else the latest work on what the command named. */
  async #resume() {
    const [start, game] = [this.#start, this.#game];
    const { added, damaged } = this.#history.importRelease(this.#origin, (stored) => {
      const state = game.upgrade(stored);
      const name = game.samePuzzle(state, start.state) ? start.name : game.generatedName;
      return { name, origin: this.#origin, summary: "from release 0.1", state };
    });
    const tab = attempt(() => JSON.parse(sessionStorage.getItem(TAB) ?? ""));
    const entries = this.#history.list().map(([, entry]) => entry);
    const fitting = entries.filter((entry) => host?.resumes || this.#continues(entry, start));
    const own = (tab?.run === start.run && !host ? entries : fitting).find(({ line }) => line === tab?.line);
    await this.#begin(start, added?.[1] ?? own ?? fitting[0]);
    if (damaged) say("The stored game could not be read, so this is a new one.", "fault");
  }

  /**
   * @param {Entry<State>} entry
   * @param {Opening<State>} opening
   */
  #continues({ origin, state }, { source, state: begun }) {
    if (source === "generated") return origin === this.#origin;
    if (source === "puzzle") return attempt(() => this.#game.samePuzzle(state, begun));
    // A plan that was just chosen, or has a fault, is shown as it is, though a stored line may go further.
    return !host && !begun.fault && attempt(() => this.#game.holds(state, begun));
  }

  /**
   * @param {Opening<State>} opening
   * @param {Entry<State>} [entry] to go on from
   */
  async #begin({ name, state, source }, entry) {
    if (!entry) return this.switchTo(name, state);
    try {
      await this.switchTo(
        source !== "generated" && this.#isOn(entry, state) ? name : entry.name,
        entry.state,
      );
    } catch (error) {
      if (error instanceof Unanswered) throw error;
      await this.switchTo(name, state);
      say("The stored game could not be read, so this is a new one.", "fault");
    }
  }

  /**
   * @param {Entry<State>} entry
   * @param {State} state
   */
  #isOn(entry, state) {
    return this.#game.samePuzzle(entry.state, state);
  }

  /** @param {Blob[]} chosen */
  async #openFiles(chosen) {
    const beside = { name: this.#name, ...this.#game.state() };
    if (host) return host.open(chosen, beside);
    const [files, held] = [[...this.#held, ...chosen], this.#held.splice(0).length];
    const answer = await ask("/open", { files: await Promise.all(files.map(encode)), held, beside });
    if (answer.lacks) {
      this.#held = files;
      return say(answer.lacks);
    }
    /** @type {Opening<State>} */
    const opening = answer.opening;
    if (opening.kind !== this.#start.kind) {
      throw new Error(`That is for the other puzzle: run \`gridwright ${opening.kind} play\`.`);
    }
    const entries = opening.source === "plan" ? [] : this.#history.list();
    await this.#begin(opening, entries.find(([, entry]) => this.#continues(entry, opening))?.[1]);
  }

  /** @param {string | undefined} key */
  async #return(key) {
    const entry = new Map(this.#history.list()).get(key ?? "");
    if (entry) await this.switchTo(entry.name, entry.state);
  }

  #list() {
    const entries = this.#history.list();
    part("history").replaceChildren(...entries.map(([key, entry]) => this.#row(key, entry)));
    button("earlier").hidden = !entries.some(([key]) => key === this.#earlier);
    part("unstored").hidden = this.#history.unstored.size === 0;
  }

  /**
   * @param {string} key
   * @param {Entry<State>} entry
   */
  #row(key, { name, summary, time }) {
    const choice = make("button", {
      className: "entry",
      onclick: () => this.inTurn(() => this.#return(key)),
    });
    const when = attempt(() => WHEN.format(time));
    choice.append(make("b", { textContent: name }), make("span", { textContent: summary }));
    choice.title = `${name}, ${when}`;
    choice.dataset.then = "board";
    const row = make("li");
    row.append(choice);
    if (key === this.#current?.[0]) {
      choice.ariaCurrent = "true";
      return row;
    }
    const remove = () => {
      if (confirm(`Delete ${name} (${summary}) for good?`)) this.#history.remove(key);
      this.#list();
    };
    row.append(
      make("button", { textContent: "✕", ariaLabel: `Delete ${name}, ${summary}`, onclick: remove }),
    );
    return row;
  }
}
