// Drawing a maze, or pasting one. Rust reads and writes the text, and says whether it is a puzzle.
import { arrows, enable, find, onClicks, onKeys, part, say } from "web/dom.js";
import { samePlace } from "web/ghosts/draw.js";
import { sameDraft } from "web/ghosts/state.js";
import { ask } from "web/questions.js";

/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */
/** @import { Draft, GhostsState } from "web/ghosts/state.js" */
/** @import { Session } from "web/session.js" */
/** @import { Stroke, Viewport } from "web/viewport.js" */

const MOST_GHOSTS = 26;
const INSTRUCTIONS = "Drag over cells to build or clear walls. Drag a ghost or a ring to move it.";

export class Editor {
  /** @type {Draft | null} */
  draft = null;
  /** @type {Place | null} The cell that the keys act on. */
  cursor = null;
  /** Called when there is something else to draw. */
  onChange = () => {};
  /** @type {(maze: Maze) => Promise<void>} Called with the finished maze. It closes the editor if it can play it. */
  onDone = async () => {};
  onCancel = () => {};

  #viewport;
  #session;
  #text = find("text", HTMLTextAreaElement);
  #sides = [find("rows", HTMLInputElement), find("columns", HTMLInputElement)];
  /** @type {Draft[]} Every draft since the editor was opened, for undoing. */
  #drafts = [];
  #shown = 0;
  /** @type {Stroke | undefined} A ghost or ring that the keys have picked up. */
  #carried;

  /**
   * @param {Viewport} viewport
   * @param {Session<GhostsState>} session
   */
  constructor(viewport, session) {
    this.#viewport = viewport;
    this.#session = session;
    this.#text.addEventListener("input", () => {
      this.draft = { maze: this.#maze, typed: this.#text.value };
      session.correct();
      session.inTurn(() => this.#read());
    });
    for (const input of this.#sides) input.addEventListener("change", () => this.#resize());
    const [undo, redo] = [() => this.#travel(-1), () => this.#travel(1)];
    onClicks({
      ...{ "add-ghost": () => this.#addGhost(), "remove-ghost": () => this.#removeGhost() },
      ...{ "undo-drawing": undo, "redo-drawing": redo },
      empty: () => this.#change({ cells: ".".repeat(this.#maze.cells.length) }),
      done: () => session.inTurn(() => this.draft && this.#read().then(() => this.onDone(this.#maze))),
      cancel: () => session.inTurn(() => this.onCancel()),
    });
    const act = () => this.#actAtCursor();
    const undoing = { z: undo, y: redo, "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo };
    onKeys(
      { ...arrows((down, right) => this.#steer(down, right)), enter: act, " ": act, ...undoing },
      () => this.draft !== null,
    );
  }

  /** @param {Draft | null} draft none closes the editor */
  show(draft) {
    const drawing = draft !== null;
    for (const id of ["drawing", "drawing-bar"]) part(id).hidden = !drawing;
    for (const id of ["playing", "playing-bar", "transport"]) part(id).hidden = drawing;
    part("stage").classList.toggle("drawing", drawing);
    this.#viewport.brush = drawing ? (first) => this.#stroke(first) : null;
    [this.#drafts, this.#shown, this.cursor, this.#carried] = [draft ? [draft] : [], 0, null, undefined];
    this.#set(draft);
    if (draft) this.#updateText();
  }

  get #maze() {
    return /** @type {Draft} */ (this.draft).maze;
  }

  /** @param {Draft | null} draft */
  #set(draft) {
    this.draft = draft;
    enable({ "undo-drawing": this.#shown > 0, "redo-drawing": this.#shown < this.#drafts.length - 1 });
    if (draft)
      [this.#sides[0].valueAsNumber, this.#sides[1].valueAsNumber] = [draft.maze.rows, draft.maze.columns];
    this.onChange();
  }

  /** @param {Partial<Maze>} changes to show, which are not yet a step to undo */
  #sketch(changes) {
    this.#set({ maze: { ...this.#maze, ...changes }, typed: null });
  }

  /** Makes what is shown a step that can be undone, and keeps it. */
  #record() {
    const { draft } = this;
    if (draft && !sameDraft(draft, this.#drafts[this.#shown]))
      this.#drafts.splice(++this.#shown, Infinity, draft);
    this.#set(draft);
    this.#session.correct();
  }

  /** @param {Partial<Maze>} changes */
  #change(changes) {
    this.#sketch(changes);
    this.#record();
    this.#updateText();
  }

  /** @param {number} steps */
  #travel(steps) {
    this.#shown = Math.max(0, Math.min(this.#shown + steps, this.#drafts.length - 1));
    this.#carried = undefined;
    this.#set(this.#drafts[this.#shown]);
    this.#session.correct();
    this.#updateText();
  }

  #updateText() {
    const typed = this.draft?.typed ?? null;
    if (typed !== null) this.#text.value = typed;
    this.#session.inTurn(() => (typed === null ? this.#write() : this.#read()));
  }

  async #write() {
    if (!this.draft) return;
    const text = await ask("/ghosts/write", { maze: this.#maze });
    if (this.draft?.typed === null) this.#text.value = text;
    say(INSTRUCTIONS);
  }

  /** Takes the maze from the text, if that has been typed in. Throws if it cannot be read. */
  async #read() {
    const typed = this.draft?.typed ?? null;
    if (typed === null) return;
    const maze = await ask("/ghosts/read", typed);
    if (typed !== this.draft?.typed) return;
    this.#sketch(maze);
    this.#record();
    say(INSTRUCTIONS);
  }

  /**
   * @param {number} down
   * @param {number} right
   */
  #steer(down, right) {
    const { cursor } = this;
    this.cursor = cursor
      ? this.#viewport.nearest([cursor[0] + down, cursor[1] + right])
      : this.#viewport.corner;
    this.#viewport.reveal(this.cursor);
    this.#carried?.reach(this.cursor);
    this.onChange();
  }

  /** Builds or clears a wall, or picks up or puts down a ghost or a ring. */
  #actAtCursor() {
    if (!this.cursor) return this.#steer(0, 0);
    this.cursor = this.#viewport.nearest(this.cursor);
    const picksUp = !this.#carried && this.#isTaken(this.cursor);
    const stroke = this.#carried ?? this.#stroke(this.cursor);
    this.#carried = picksUp ? stroke : undefined;
    if (picksUp) say("Carry it with the arrows, and put it down with Enter.");
    else stroke.end(true);
  }

  /** @param {Place} place */
  #isTaken(place) {
    return [...this.#maze.starts, ...this.#maze.goals].some((taken) => samePlace(taken, place));
  }

  /**
   * @param {Place} first
   * @returns {Stroke}
   */
  #stroke(first) {
    const before = this.draft;
    const reach = this.#brush(first);
    reach(first);
    return { reach, end: (kept) => (kept ? this.#change({}) : this.#set(before)) };
  }

  /**
   * What a drag does depends on where it begins.
   * @param {Place} first
   * @returns {(place: Place) => void}
   */
  #brush(first) {
    /** @type {(place: Place) => number} */
    const indexOf = ([row, column]) => row * this.#maze.columns + column;
    for (const ends of /** @type {const} */ (["starts", "goals"])) {
      const agent = this.#maze[ends].findIndex((end) => samePlace(end, first));
      if (agent < 0) continue;
      return (place) => {
        const free = this.#maze.cells[indexOf(place)] !== "#" && !this.#isTaken(place);
        if (free && agent < this.#maze[ends].length)
          this.#sketch({ [ends]: this.#maze[ends].with(agent, place) });
      };
    }
    const cell = this.#maze.cells[indexOf(first)] === "#" ? "." : "#";
    return (place) => {
      const [{ cells }, index] = [this.#maze, indexOf(place)];
      if (cells[index] !== cell && !this.#isTaken(place))
        this.#sketch({ cells: cells.slice(0, index) + cell + cells.slice(index + 1) });
    };
  }

  /** A field that holds no size leaves its side as it is. */
  #resize() {
    const old = this.#maze;
    const ends = [...old.starts, ...old.goals];
    const wanted = this.#sides.map((input, axis) =>
      input.reportValidity() && input.value ? input.valueAsNumber : [old.rows, old.columns][axis],
    );
    const [rows, columns] = wanted.map((side, axis) => Math.max(side, ...ends.map((end) => end[axis] + 1)));
    /** @type {(row: number) => string} */
    const oldRow = (row) => old.cells.slice(row * old.columns, (row + 1) * old.columns);
    const lines = Array.from({ length: rows }, (_, row) =>
      oldRow(row).padEnd(columns, ".").slice(0, columns),
    );
    this.#change({ rows, columns, cells: lines.join("") });
    if (rows !== wanted[0] || columns !== wanted[1])
      this.#session.inTurn(() => say("A ghost or a ring is in the way of a smaller maze.", "fault"));
  }

  #addGhost() {
    const { cells, columns, starts, goals } = this.#maze;
    const free = [...cells.matchAll(/[^#]/g)]
      .map(({ index }) => /** @type {Place} */ ([Math.floor(index / columns), index % columns]))
      .filter((place) => !this.#isTaken(place));
    if (free.length < 2 || starts.length === MOST_GHOSTS)
      return say("There is no room for another.", "fault");
    this.#change({ starts: [...starts, free[0]], goals: [...goals, free[free.length - 1]] });
  }

  #removeGhost() {
    const { starts, goals } = this.#maze;
    if (starts.length === 1) return say("A maze needs one ghost.", "fault");
    this.#change({ starts: starts.slice(0, -1), goals: goals.slice(0, -1) });
  }
}
