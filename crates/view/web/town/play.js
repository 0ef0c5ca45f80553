// The screen for playing a town: a replay that each move continues, or branches from.
import { ART, freshPen, theme, thumbnail } from "web/art.js";
import { arrows, button, complain, counted, enable, grouped, make, part, press, say } from "web/dom.js";
import { download } from "web/files.js";
import { enter, transport, undoKeys, viewport } from "web/screen.js";
import { inTurn, keep, kinds, rest, takingTurns } from "web/session.js";
import { ask, isSearching, limitOf, search } from "web/solver.js";
import { goToNextLoss, narrate } from "web/town/commentary.js";
import { drawTile, TownView } from "web/town/draw.js";
import { BOMB, KEYWORDS, PUT, STAR, Timeline } from "web/town/timeline.js";
import { report } from "web/town/watch.js";

/** @import { Place } from "web/art.js" */
/** @import { Screen } from "web/screen.js" */
/** @import { Fault, Step } from "web/town/timeline.js" */

/**
 * @typedef {object} State
 * @property {string} game its file
 * @property {number[]} points of each level
 * @property {number[][]} moves each an action and a cell, those undone included
 * @property {Fault | null} fault what came next in the file that the moves are from
 * @property {number} [bound] the least that has been proved
 * @typedef {{steps: Step[], from: number, total: number, proved: boolean, limit: string}} Advice a whole line,
 *   which is the solver's from move `from` on
 */

const TOOLS = ["put", "star", "bomb"];
const FINISH_S = 30;

/** @type {State} */
let state;
/** @type {Timeline} */
let timeline;
/** @type {TownView} */
let view;
let tool = PUT;
/** @type {number | null} */
let cursor = null;
/** @type {Step | null} What a click would do at the cursor. */
let preview = null;
/** Counts changes of the position, tool and cursor, so that a late preview is dropped. */
let aim = 0;
/** @type {Promise<any>} The last preview asked for. The next waits for it, so that most are never asked. */
let previewing = Promise.resolve();
/** @type {Advice | null} */
let advice = null;
/** @type {Step | null} The move that a hint points at. */
let hinted = null;

/** @param {Place} place */
const cellOf = ([row, column]) => row * viewport.columns + column;
/** @param {Step} step */
const moveOf = ([action, cell]) => [action, cell];
/** @param {number} cell */
const moveAt = (cell) => [hinted?.[1] === cell ? hinted[0] : tool, cell];
/** @type {(moves: readonly unknown[][], first: readonly unknown[][]) => boolean} Either may be steps. */
const beginsWith = (moves, first) =>
  first.length <= moves.length &&
  first.every(([action, cell], index) => moves[index][0] === action && moves[index][1] === cell);

kinds.town = {
  puzzle: ({ game, points }) => [game, points],
  shown: (town) => ({ town }),
  holds: (own, other) => beginsWith(own.moves, other.moves),
  async prepare(opened) {
    const line = new Timeline({ ...(await ask("/town/open", opened)), fault: opened.fault });
    line.tighten(0, opened.bound ?? Infinity);
    const show = (/** @type {number} */ at) => {
      [state, timeline, view] = [opened, line, new TownView(line)];
      [advice, cursor, tool] = [null, null, PUT];
      enter(screen, line.game, line.steps.length, at);
      listPoints();
    };
    return { card: card(line), show };
  },
};

/** @param {Timeline} line */
function card(line) {
  const { game, steps, scores } = line;
  line.seek(steps.length);
  return {
    summary: `${counted(steps.length, "move")}, ${counted(scores[steps.length], "point")}`,
    size: `${game.rows} × ${game.columns}`,
    picture: thumbnail(game.columns, line.board, ["#efeee8", ...ART.buildings.map(({ solid }) => solid)]),
  };
}

function listPoints() {
  part("points").replaceChildren();
  state.points.forEach((worth, index) => {
    const icon = make("canvas", { className: "icon", role: "img", ariaLabel: `Level ${index + 1}` });
    part("points")
      .appendChild(make("li", { className: "line", title: ART.buildings[index].name }))
      .append(icon, grouped(worth));
    drawTile(freshPen(icon, 26, 26), index + 1, { x: 0, y: 0, side: 26 });
  });
}

function refresh() {
  report(timeline, "Choose an empty plot for the queue's first tile. Three alike that touch merge.");
  const at = Math.floor(transport.time);
  timeline.seek(at);
  const { used, scores, ceilings, game } = timeline;
  const [ahead, open] = [transport.step < transport.length, scores[at] < ceilings[at]];
  TOOLS.forEach((id, action) => press(button(id), action === tool));
  enable({ undo: transport.step > 0, redo: ahead, hint: open, finish: open, "save-part": ahead });
  enable({ star: used[STAR] < game.stars, bomb: used[BOMB] < game.bombs, "save-plan": true });
  enable({ "next-loss": transport.length > 0, improve: scores[transport.length] < ceilings[0] });
}

/** The game as it stands, with only its next tile: all that a preview needs, however long the game is. */
function nextTurn() {
  timeline.seek(transport.goal);
  const { game, board, used } = timeline;
  const rows = board.join("").replace(new RegExp(`.{${game.columns}}`, "g"), "$&\n");
  const [items, tile] = [
    `${game.stars - used[STAR]} ${game.bombs - used[BOMB]}`,
    game.queue.charAt(used[PUT]),
  ];
  return `${game.rows} ${game.columns}\n${items}\n${rows}${tile.length}\n${tile}`;
}

/**
 * Moves the cursor, and shows what a click would do there.
 * @param {number | null} cell
 */
async function point(cell, quietly = false) {
  const asked = ++aim;
  [cursor, preview] = [cell, null];
  viewport.redraw();
  await previewing.catch(() => {});
  if (asked !== aim || cell === null || transport.time !== transport.goal) return;
  const question = { game: nextTurn(), points: state.points, moves: [], next: moveAt(cell) };
  const { step, illegal } = await (previewing = ask("/town/try", question));
  if (asked !== aim || viewport.screen !== screen) return;
  preview = step ?? null;
  if (!quietly) say(step ? `Would be ${narrate(timeline, step)}` : `Not here: ${illegal}.`);
  viewport.redraw();
}

/** @param {number} action */
function choose(action) {
  [tool, hinted] = [action === tool ? PUT : action, null];
  refresh();
  return point(cursor);
}

/**
 * While the game plays by itself, this only pauses it.
 * @param {number | null} cell
 */
async function play(cell) {
  if (transport.isPlaying) return transport.toggle();
  if (cell === null) return steer(0, 0);
  const at = transport.step;
  const { step, illegal } = await ask("/town/try", {
    ...state,
    moves: state.moves.slice(0, at),
    next: moveAt(cell),
  });
  aim++;
  if (!step) return say(`Not here: ${illegal}.`, "fault");
  tool = PUT;
  continueWith(at, [step], "extends");
  transport.glide(at + 1);
  rest();
}

/**
 * Makes `steps` the moves after `at`. If they are the next already, all that follows them stays.
 * @param {number} at
 * @param {Step[]} steps
 * @param {import("web/session.js").Change} change
 */
function continueWith(at, steps, change) {
  if (!beginsWith(timeline.steps.slice(at), steps)) {
    timeline.branch(at, steps);
    timeline.game.fault = null;
    transport.length = timeline.steps.length;
    state = { ...state, moves: timeline.steps.map(moveOf), fault: null };
  }
  keep(state, card(timeline), change);
  transport.jump(at);
}

/**
 * @param {number} down
 * @param {number} right
 */
function steer(down, right) {
  const [row, column] = timeline.place(cursor ?? 0);
  const place = cursor === null ? viewport.corner : viewport.nearest([row + down, column + right]);
  viewport.reveal(place);
  return point(cellOf(place));
}

/** Keeps the bound, if the solver has lowered it. */
function keepBound() {
  if (timeline.ceilings[0] < (state.bound ?? timeline.game.bound))
    keep((state = { ...state, bound: timeline.ceilings[0] }), card(timeline));
}

/**
 * Searches on from move `at`, starting from the line in hand, and so finds none that is worse.
 * @param {number} at
 */
async function solve(at) {
  const before = timeline.scores[at];
  const progress = (/** @type {number[]} */ [best, bound]) =>
    `Best ${grouped(before + best)}, at most ${grouped(before + bound)}`;
  /** @param {{steps: Step[], total: number, bound: number}} found */
  const goOn = ({ steps, total, bound }) =>
    total < bound && { moves: state.moves.slice(0, at).concat(steps.map(moveOf)) };
  const answer = await search("/town/solve", { ...state, at }, { progress, goOn });
  const { steps, total, bound } = answer;
  timeline.tighten(at, bound);
  keepBound();
  const line = timeline.steps.slice(0, at).concat(steps);
  return (advice = { steps: line, from: at, total, proved: total === bound, limit: limitOf(answer) });
}

/** The solver's line from here. It is kept while it is followed. */
async function consult() {
  const at = transport.step;
  cursor = null;
  transport.jump(at);
  const inHand = timeline.scores.slice(at).reduce((best, score) => Math.max(best, score));
  const isFollowed = advice && advice.from <= at && beginsWith(advice.steps, timeline.steps.slice(0, at));
  const isGood = advice && advice.total >= inHand && (advice.proved || advice.steps.length > at);
  const { steps, total, proved, limit } = advice && isFollowed && isGood ? advice : await solve(at);
  transport.jump(at);
  if (steps.length === at)
    say(proved ? "No move can add to the score." : `Nothing better was found before ${limit}.`);
  return { at, steps: steps.slice(at), total, proved, inHand };
}

async function hint() {
  const { at, steps, total, proved, inHand } = await consult();
  if (steps.length === 0) return;
  hinted = steps[0];
  viewport.reveal(timeline.place(hinted[1]));
  await point(hinted[1], true);
  const prospect = `${grouped(total)}${proved ? ", the most there is from here" : ""}`;
  const gain = total > inHand ? `That is ${grouped(total - inHand)} more than` : "That is no more than";
  const comparison = at < transport.length ? ` ${gain} your plan's ${grouped(inHand)}.` : "";
  say(`Hint: ${narrate(timeline, steps[0])}. It leads to ${prospect}.${comparison}`, "good");
}

async function finish() {
  const { at, steps } = await consult();
  if (steps.length === 0) return;
  continueWith(at, steps, "departs");
  transport.pace(FINISH_S);
  transport.play(at + steps.length);
  rest();
}

async function improve() {
  transport.jump(transport.step);
  const inHand = timeline.scores[transport.length];
  const { steps, total, proved, limit } = await solve(0);
  if (total > inHand) continueWith(0, steps, "departs");
  transport.jump(total > inHand ? steps.length : transport.step);
  const gain = total > inHand ? `From ${grouped(inHand)} to ${grouped(total)}.` : `Still ${grouped(inHand)}.`;
  if (proved) say(`${gain} No plan is better.`, "good");
  else say(`${gain} The search went on until ${limit}; the bound is ${grouped(timeline.ceilings[0])}.`);
}

/** A review that has placed no loss and left some unsettled is tried again, perhaps with more time. */
async function nextLoss() {
  transport.jump(transport.step);
  const { review } = timeline;
  if (!review || (review.losses.length === 0 && review.unplaced[1] > 0)) {
    timeline.accept(await search("/town/review", state, { goOn: ({ unplaced }) => unplaced[1] > 0 && {} }));
    keepBound();
  }
  cursor = null;
  refresh();
  goToNextLoss(timeline);
}

/** @param {number} count of moves */
function savePlan(count) {
  const lines = state.moves.slice(0, count).map(([action, cell]) => {
    const [row, column] = timeline.place(cell);
    return `${KEYWORDS[action]} ${row + 1} ${column + 1}\n`;
  });
  download("town.plan", `${lines.join("")}END\n`);
  say(`Saved ${counted(count, "move")}, worth ${counted(timeline.scores[count], "point")}.`);
}

/** @param {number} steps */
function travel(steps) {
  transport.nudge(steps);
  rest();
}

const actions = takingTurns({
  ...{ put: () => choose(PUT), star: () => choose(STAR), bomb: () => choose(BOMB) },
  ...{ undo: () => travel(-1), redo: () => travel(1), hint, finish, improve, "next-loss": nextLoss },
  "save-plan": () => savePlan(transport.length),
  "save-part": () => savePlan(transport.step),
  "save-puzzle": () => download("town.game", state.game),
});

/** @type {Screen} */
const screen = {
  parts: ["board", "clock", "play", "town", "town-play"],
  actions,
  keys: {
    ...{ p: actions.put, s: actions.star, b: actions.bomb, h: actions.hint, f: actions.finish },
    ...{ i: actions.improve, l: actions["next-loss"], ...undoKeys(actions) },
    ...takingTurns({ ...arrows(steer), enter: () => play(cursor), " ": () => play(cursor) }),
  },
  onHover(place) {
    if (!isSearching()) point(place ? cellOf(place) : (hinted?.[1] ?? null), hinted !== null).catch(complain);
  },
  onTap(place, how) {
    // A click during a search was not aimed at what its answer will show.
    if (isSearching() || how === "second click") return;
    inTurn(async () => {
      // A finger cannot hover, so its first tap previews and its second plays.
      if (how === "touch" && cursor !== cellOf(place)) return point(cellOf(place));
      await play(cellOf(place));
      if (how === "touch") cursor = null;
    });
  },
  drawBackdrop: (pen) => view.plots(pen),
  drawActors(pen) {
    view.draw(pen, transport.time);
    if (hinted) view.outline(pen, hinted[1], theme("good"), [10, 12]);
    if (cursor !== null && cursor !== hinted?.[1]) view.outline(pen, cursor, theme("accent"));
    if (preview) view.preview(pen, preview);
  },
  onTime() {
    [aim, preview, hinted] = [aim + 1, null, null];
    refresh();
  },
  onRest() {
    rest();
    if (cursor === null) view.reveal(transport.goal);
    point(cursor, true).catch(complain);
  },
};
