// The screen for drawing a maze, or typing one. Rust reads and writes the text, and says whether it is a puzzle.
//
// Every draft is a step, as a move is in a game. So all of them are stored, and Undo outlasts a reload.
import { arrows, counted, enable, field, find, say } from "web/dom.js";
import { LETTERS, MazeView, portray, samePlace } from "web/ghosts/draw.js";
import { identity, openMaze, saveMaze } from "web/ghosts/play.js";
import { enter, transport, undoKeys, viewport } from "web/screen.js";
import { inTurn, keep, kinds, rest, takingTurns } from "web/session.js";
import { ask } from "web/solver.js";

/** @import { Place } from "web/art.js" */
/** @import { Maze } from "web/ghosts/draw.js" */
/** @import { Screen } from "web/screen.js" */
/** @import { Stroke } from "web/viewport.js" */

/** @typedef {{maze: Maze, typed: string | null}} Draft `typed` is text that has not been read as a maze */

const INSTRUCTIONS = "Drag over cells to build or clear walls. Drag a ghost or a ring to move it.";

const text = find("text", HTMLTextAreaElement);
const sides = [field("rows"), field("columns")];
/** @type {Draft[]} The first is the maze that was drawn on. */
let drafts;
/** @type {Maze} What is shown, which is no draft yet while a stroke lasts. */
let maze;
/** @type {Place | null} The cell that the keys act on. */
let cursor = null;
/** @type {Stroke | undefined} A ghost or ring that the keys have picked up. */
let carried;
/** Whether the last change was one letter typed, so that the next is part of the same step. */
let isTyping = false;

const draft = () => drafts[transport.goal];
/** @type {(one: Draft, other: Draft | undefined) => boolean} */
const same = (one, other) =>
  one === other ||
  (one.typed === other?.typed && String(identity(one.maze)) === String(identity(other.maze)));
/** @param {Place} place */
const isTaken = (place) => [...maze.starts, ...maze.goals].some((taken) => samePlace(taken, place));

kinds.drawing = {
  puzzle: ({ drafts }) => identity(drafts[0].maze),
  shown: () => ({}),
  holds: (own, other) =>
    other.drafts.every((/** @type {Draft} */ draft, /** @type {number} */ step) =>
      same(draft, own.drafts[step]),
    ),
  prepare: async (state) => ({
    card: card(state.drafts),
    show(at) {
      [drafts, cursor] = [state.drafts, null];
      enter(screen, drafts[0].maze, drafts.length - 1, at);
      travel(0);
    },
  }),
};

/** @param {Draft[]} drafts */
function card(drafts) {
  const { maze } = drafts[drafts.length - 1];
  return { summary: `a drawing, ${counted(drafts.length - 1, "change")}`, ...portray(maze, maze.starts) };
}

/** @param {Partial<Maze>} changes to show, which are not yet a step */
function sketch(changes) {
  maze = { ...maze, ...changes };
  [sides[0].valueAsNumber, sides[1].valueAsNumber] = [maze.rows, maze.columns];
  viewport.setBoard(maze);
}

/**
 * Makes a draft the next step or, if it `amends` the last, that one.
 * @param {Draft} next
 */
function record(next, amends = false) {
  if (same(next, draft())) return;
  const isLast = transport.goal === transport.length;
  drafts = [...drafts.slice(0, transport.goal + Number(!(amends && isLast && transport.goal > 0))), next];
  keep({ drafts }, card(drafts), amends && isLast ? "corrects" : "extends");
  transport.jump((transport.length = drafts.length - 1));
}

/** @param {Partial<Maze>} changes */
function change(changes) {
  if (mustMend()) return sketch(draft().maze);
  record({ maze: { ...maze, ...changes }, typed: null });
  travel(0);
}

/** Drawing would replace the text, so it waits until that is a maze. */
function mustMend() {
  if (draft().typed !== null) say("The text is not a maze yet. Mend it or undo it, and then draw.", "fault");
  return draft().typed !== null;
}

/** @param {number} steps */
function travel(steps) {
  [carried, isTyping] = [undefined, false];
  transport.jump(transport.goal + steps);
  const shown = draft();
  if (shown.typed !== null) text.value = shown.typed;
  inTurn(async () => {
    if (shown.typed !== null) return read();
    const written = await ask("/ghosts/write", { maze: shown.maze });
    if (shown === draft()) text.value = written.text;
    say(INSTRUCTIONS);
  });
}

/** Takes the maze from the text, if that has been typed in. Throws if it cannot be read. */
async function read() {
  const shown = draft();
  if (shown.typed === null) return;
  const { maze, cases } = await ask("/ghosts/read", shown.typed);
  if (shown !== draft()) return;
  if (cases > 1)
    throw new Error(`The text has ${cases} cases. Leave one of them, or open them all with Paste.`);
  record({ maze, typed: null }, true);
  say(INSTRUCTIONS);
}

text.addEventListener("input", (event) => {
  const typed = text.value;
  const isLetter =
    /** @type {InputEvent} */ (event).inputType !== "insertFromPaste" &&
    Math.abs(typed.length - lengthBefore) === 1;
  record({ maze, typed }, isTyping && isLetter);
  isTyping = isLetter;
  inTurn(read);
});
let lengthBefore = 0;
text.addEventListener(
  "beforeinput",
  () => (lengthBefore = text.selectionStart === text.selectionEnd ? text.value.length : NaN),
);

/**
 * @param {number} down
 * @param {number} right
 */
function steer(down, right) {
  cursor = cursor ? viewport.nearest([cursor[0] + down, cursor[1] + right]) : viewport.corner;
  viewport.reveal(cursor);
  carried?.reach(cursor);
  viewport.redraw();
}

/** Builds or clears a wall, or picks up or puts down a ghost or a ring. */
function actAtCursor() {
  if (!cursor) return steer(0, 0);
  cursor = viewport.nearest(cursor);
  const picksUp = !carried && isTaken(cursor);
  const stroke = carried ?? brush(cursor);
  carried = picksUp ? stroke : undefined;
  if (carried) say("Carry it with the arrows, and put it down with Enter.");
  else stroke?.end(true);
}

/**
 * What a drag does depends on where it begins.
 * @param {Place} first
 * @returns {Stroke | undefined}
 */
function brush(first) {
  if (mustMend()) return;
  /** @type {(place: Place) => number} */
  const indexOf = ([row, column]) => row * maze.columns + column;
  /** @type {Stroke["end"]} */
  const end = (kept) => (kept ? change({}) : sketch(draft().maze));
  for (const ends of /** @type {const} */ (["starts", "goals"])) {
    const agent = maze[ends].findIndex((end) => samePlace(end, first));
    /** @param {Place} place */
    const reach = (place) => {
      const free = maze.cells[indexOf(place)] !== "#" && !isTaken(place);
      if (free && agent < maze[ends].length) sketch({ [ends]: maze[ends].with(agent, place) });
    };
    if (agent >= 0) return { reach, end };
  }
  const cell = maze.cells[indexOf(first)] === "#" ? "." : "#";
  /** @param {Place} place */
  const reach = (place) => {
    const [{ cells }, index] = [maze, indexOf(place)];
    if (!isTaken(place)) sketch({ cells: cells.slice(0, index) + cell + cells.slice(index + 1) });
  };
  reach(first);
  return { reach, end };
}

/** A field that holds no size leaves its side as it is. */
function resize() {
  const [old, ends] = [maze, [...maze.starts, ...maze.goals]];
  const wanted = sides.map((input, axis) =>
    input.reportValidity() && input.value ? input.valueAsNumber : [old.rows, old.columns][axis],
  );
  const [rows, columns] = wanted.map((side, axis) => Math.max(side, ...ends.map((end) => end[axis] + 1)));
  /** @type {(row: number) => string} */
  const oldRow = (row) => old.cells.slice(row * old.columns, (row + 1) * old.columns);
  const lines = Array.from({ length: rows }, (_, row) => oldRow(row).padEnd(columns, ".").slice(0, columns));
  change({ rows, columns, cells: lines.join("") });
  if (rows !== wanted[0] || columns !== wanted[1])
    inTurn(() => say("A ghost or a ring is in the way of a smaller maze.", "fault"));
}

function addGhost() {
  const { cells, columns, starts, goals } = maze;
  const free = [...cells.matchAll(/[^#]/g)]
    .map(({ index }) => /** @type {Place} */ ([Math.floor(index / columns), index % columns]))
    .filter((place) => !isTaken(place));
  if (free.length < 2 || starts.length === LETTERS) return say("There is no room for another.", "fault");
  change({ starts: [...starts, free[0]], goals: [...goals, free[free.length - 1]] });
}

function removeGhost() {
  if (maze.starts.length === 1) return say("A maze needs one ghost.", "fault");
  change({ starts: maze.starts.slice(0, -1), goals: maze.goals.slice(0, -1) });
}

/**
 * A drawing stays in the history, unless nothing was drawn.
 * @param {Draft} played
 */
const close = (played) =>
  openMaze(played.maze, {
    replaces: drafts.length === 1,
    ...(!same(played, drafts[0]) && { name: "A drawn maze", file: null }),
  });

const actions = {
  ...{ undo: () => travel(-1), redo: () => travel(1), rows: resize, columns: resize },
  ...{ "add-ghost": addGhost, "remove-ghost": removeGhost },
  empty: () => change({ cells: ".".repeat(maze.cells.length) }),
  ...takingTurns({
    done: () => read().then(() => close(draft())),
    cancel: () => close(drafts[0]),
    "save-puzzle": () => saveMaze(maze),
  }),
};

/** @type {Screen} */
const screen = {
  parts: ["board", "drawing"],
  actions,
  keys: { ...arrows(steer), enter: actAtCursor, " ": actAtCursor, ...undoKeys(actions) },
  brush,
  drawBackdrop(pen) {
    const view = new MazeView(viewport, maze);
    view.walls(pen);
    view.goals(pen);
  },
  drawActors(pen) {
    const view = new MazeView(viewport, maze);
    if (cursor) view.halo(pen, viewport.square(...cursor));
    view.ghosts(pen, (agent) => maze.starts[agent], 0, null);
  },
  onTime() {
    enable({ undo: transport.goal > 0, redo: transport.goal < transport.length });
    sketch(draft().maze);
  },
  onRest: rest,
};
