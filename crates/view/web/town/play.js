// The page for playing a town: a replay that each move continues, or branches from.
import { theme } from "web/art.js";
import {
  arrows,
  button,
  complain,
  counted,
  embedded,
  enable,
  grouped,
  onClicks,
  onKeys,
  press,
  say,
} from "web/dom.js";
import { download } from "web/files.js";
import { ask } from "web/questions.js";
import { randomSeed, Session } from "web/session.js";
import { comment, goToNextLoss } from "web/town/commentary.js";
import { TownView } from "web/town/draw.js";
import { listPoints, narrate, Panel } from "web/town/panel.js";
import { Previews } from "web/town/previews.js";
import { beginsWith, holds, samePuzzle } from "web/town/state.js";
import { BOMB, KEYWORDS, PUT, STAR, Timeline } from "web/town/timeline.js";
import { Transport } from "web/transport.js";
import { Viewport } from "web/viewport.js";

/** @import { Place } from "web/art.js" */
/** @import { Opening } from "web/session.js" */
/** @import { TownState } from "web/town/state.js" */
/** @import { Step } from "web/town/timeline.js" */

/**
 * @typedef {{steps: Step[], from: number, total: number, proved: boolean}} Advice a whole line, which is the
 *   solver's from move `from` on
 */

const TOOLS = ["put", "star", "bomb"];
const FINISH_S = 30;
const GENERATED = "A generated town";

/** @type {Opening<TownState>} */
const start = embedded("data");
const viewport = new Viewport();
const transport = new Transport();
const panel = new Panel((move) => transport.jump(move));
const previews = new Previews();

let { game, points } = start.state;
/** @type {Timeline} */
let timeline;
/** @type {TownView} */
let view;
let tool = PUT;
/** @type {number | null} */
let cursor = null;
/** @type {Step | null} What the tool would do at the cursor. */
let preview = null;
/** Counts changes of the position, tool and cursor, so that a late preview is dropped. */
let aim = 0;
/** @type {Advice | null} */
let advice = null;
/** @type {Step | null} The move that a hint points at. */
let hinted = null;
let thinking = false;

const moves = (count = Infinity) => timeline.steps.slice(0, count).map(([action, cell]) => [action, cell]);
/** @param {Place} place */
const cellOf = ([row, column]) => row * viewport.columns + column;

/** @type {Session<TownState>} */
const session = new Session(start, {
  generatedName: GENERATED,
  samePuzzle,
  holds,
  upgrade: ({ game, moves, at }) => ({ game, points: start.state.points, moves, at, fault: null }),
  prepare,
  state: () => ({ game, points, moves: moves(), at: transport.goal, fault: timeline.game.fault }),
  summary: () =>
    `${counted(transport.length, "move")}, ${counted(timeline.scores[transport.length], "point")}`,
});

/** @param {TownState} state */
async function prepare(state) {
  const opened = new Timeline({ ...(await ask("/town/open", state)), fault: state.fault });
  return () => {
    ({ game, points } = state);
    [timeline, advice, cursor, tool] = [opened, null, null, PUT];
    view = new TownView(viewport, timeline);
    listPoints(points);
    transport.length = timeline.steps.length;
    transport.jump(Number(state.at) || 0);
  };
}

function refresh() {
  const at = Math.floor(transport.time);
  panel.update(timeline, at);
  TOOLS.forEach((id, action) => press(button(id), action === tool));
  const { used, scores, ceilings } = timeline;
  const [ahead, open] = [transport.step < transport.length, scores[at] < ceilings[at]];
  enable({
    ...{ undo: transport.step > 0, redo: ahead, hint: open, finish: open, "next-loss": transport.length > 0 },
    ...{ star: used[STAR] < timeline.game.stars, bomb: used[BOMB] < timeline.game.bombs },
  });
  button("save-part").hidden = !ahead;
  comment(timeline, at, "Choose an empty plot for the first tile of the queue.");
  viewport.redrawNow();
}

/**
 * Moves the cursor, and shows what the tool would do there.
 * @param {number | null} cell
 */
async function point(cell, quietly = false) {
  const asked = ++aim;
  [cursor, preview] = [cell, null];
  viewport.redraw();
  if (cell === null || transport.time !== transport.goal) return;
  const { step, illegal } = await previews.of(timeline, points, transport.goal, tool, cell);
  if (asked !== aim) return;
  preview = step ?? null;
  if (!quietly) say(step ? `Would be ${narrate(timeline, step)}` : `Not here: ${illegal}.`);
  viewport.redraw();
}

/** @param {number} action */
function choose(action) {
  tool = action === tool ? PUT : action;
  refresh();
  return point(cursor);
}

/** @param {number | null} cell */
async function play(cell) {
  if (cell === null) return steer(0, 0);
  const at = transport.step;
  const { step, illegal } = await ask("/town/try", { game, points, moves: moves(at), next: [tool, cell] });
  aim++;
  if (!step) return say(`Not here: ${illegal}.`, "fault");
  tool = PUT;
  continueWith(at, [step]);
  transport.glide(at + 1);
  session.keep();
}

/**
 * Makes `steps` the moves after `at`. If they are the next already, all that follows them stays.
 * @param {number} at
 * @param {Step[]} steps
 */
function continueWith(at, steps) {
  if (!beginsWith(timeline.steps.slice(at), steps)) {
    timeline.branch(at, steps);
    timeline.game.fault = null;
    transport.length = timeline.steps.length;
  }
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

/**
 * Asks the solver about the line in hand. The board takes no clicks meanwhile, since they were not aimed at
 * what the answer will show.
 * @param {string} route
 * @param {number} at
 */
async function think(route, at) {
  thinking = true;
  say("The solver is thinking…");
  try {
    return await ask(route, { game, points, moves: moves(), at });
  } finally {
    thinking = false;
  }
}

/** The solver's line from here, which is never worse than the line in hand. It is kept while it is followed. */
async function consult() {
  const at = transport.step;
  cursor = null;
  transport.jump(at);
  const inHand = timeline.scores.slice(at).reduce((best, score) => Math.max(best, score));
  const played = timeline.steps.slice(0, at);
  if (!advice || advice.from > at || advice.total < inHand || !beginsWith(advice.steps, played)) {
    const { steps, total, bound } = await think("/town/solve", at);
    advice = { steps: played.concat(steps), from: at, total, proved: total === bound };
    timeline.tighten(at, bound);
    transport.jump(at);
  }
  const { total, proved } = advice;
  const steps = advice.steps.slice(at);
  if (steps.length === 0) {
    say(proved ? "No move can add to the score." : "The solver found nothing that adds to the score.");
  }
  return { at, steps, total, proved, inHand };
}

async function hint() {
  const { at, steps, total, proved, inHand } = await consult();
  if (steps.length === 0) return;
  hinted = steps[0];
  tool = hinted[0];
  viewport.reveal(timeline.place(hinted[1]));
  refresh();
  await point(steps[0][1], true);
  const prospect = `${grouped(total)}${proved ? ", the most there is from here" : ""}`;
  const gain = total > inHand ? `That is ${grouped(total - inHand)} more than` : "That is no more than";
  const comparison = at < transport.length ? ` ${gain} your plan's ${grouped(inHand)}.` : "";
  say(`Hint: ${narrate(timeline, steps[0])}. It leads to ${prospect}.${comparison}`, "good");
}

async function finish() {
  const { at, steps } = await consult();
  if (steps.length === 0) return;
  continueWith(at, steps);
  transport.pace(FINISH_S);
  transport.play(at + steps.length);
  session.keep();
}

async function nextLoss() {
  transport.jump(transport.step);
  if (!timeline.review) timeline.accept(await think("/town/review", 0));
  cursor = null;
  refresh();
  goToNextLoss(timeline, transport);
}

/** @param {number} count of moves */
function savePlan(count) {
  const lines = timeline.steps.slice(0, count).map(([action, cell]) => {
    const [row, column] = timeline.place(cell);
    return `${KEYWORDS[action]} ${row + 1} ${column + 1}\n`;
  });
  download("town.plan", `${lines.join("")}END\n`);
  say(`Saved ${counted(count, "move")}, worth ${counted(timeline.scores[count], "point")}.`, "good");
}

async function newGame() {
  await session.switchTo(GENERATED, await ask("/town/new", { seed: randomSeed(), points }));
}

/** @param {number} steps */
function travel(steps) {
  transport.nudge(steps);
  session.keep();
}

function listen() {
  const actions = session.takingTurns({
    ...{ put: () => choose(PUT), star: () => choose(STAR), bomb: () => choose(BOMB) },
    ...{ undo: () => travel(-1), redo: () => travel(1), hint, finish, "next-loss": nextLoss, new: newGame },
    "save-plan": () => savePlan(transport.length),
    "save-part": () => savePlan(transport.step),
    "save-game": () => download("town.game", game),
  });
  const { put, star, bomb, undo, redo } = actions;
  onClicks(actions);
  onKeys({ p: put, s: star, b: bomb, h: actions.hint, f: actions.finish, l: actions["next-loss"] });
  onKeys({ z: undo, y: redo, "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo });
  onKeys(session.takingTurns({ ...arrows(steer), enter: () => play(cursor), " ": () => play(cursor) }));
}

function connect() {
  viewport.onHover = (place) => {
    if (session.isOpen && !thinking)
      point(place ? cellOf(place) : (hinted?.[1] ?? null), hinted !== null).catch(complain);
  };
  viewport.onTap = (place, how) => {
    if (thinking || how === "second click") return;
    session.inTurn(async () => {
      // A finger cannot hover, so its first tap previews and its second plays.
      if (how === "touch" && cursor !== cellOf(place)) return point(cellOf(place));
      await play(cellOf(place));
      if (how === "touch") cursor = null;
    });
  };
  viewport.drawActors = (pen) => {
    view?.draw(pen, transport.time);
    if (hinted) view.outline(pen, hinted[1], theme("good"), [10, 12]);
    if (cursor !== null && cursor !== hinted?.[1]) view.outline(pen, cursor, theme("accent"));
    if (preview) view.preview(pen, preview);
  };
  transport.onTime = () => {
    [aim, preview, hinted] = [aim + 1, null, null];
    if (timeline) refresh();
  };
  transport.onRest = () => {
    if (!timeline) return;
    session.keep();
    if (cursor === null) view.reveal(transport.goal);
    point(cursor, true).catch(complain);
  };
}

listen();
connect();
