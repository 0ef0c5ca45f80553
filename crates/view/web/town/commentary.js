// What a page says of a town's move, and of the moves that lost points.
import { ART } from "web/art.js";
import { counted, grouped, say } from "web/dom.js";
import { transport } from "web/screen.js";
import { signed } from "web/town/draw.js";
import { BOMB, KEYWORDS } from "web/town/timeline.js";

/** @import { Review, Step, Timeline } from "web/town/timeline.js" */

/**
 * As in `PUT 2 3 · grass (1) ×3 → bush (2) · +24`.
 * @param {Timeline} timeline
 * @param {Step} step
 */
export function narrate(timeline, [action, cell, , standing, points, merges]) {
  const [row, column] = timeline.place(cell);
  const name = (/** @type {number} */ level) => `${ART.buildings[level - 1].name} (${level})`;
  const chain = merges.map(([level, cells]) => `${name(level)} ×${cells.length + 1}`);
  const outcome = action === BOMB ? "cleared" : [...chain, name(standing)].join(" → ");
  return `${KEYWORDS[action]} ${row + 1} ${column + 1} · ${outcome} · ${signed(points)}`;
}

/**
 * @param {Timeline} timeline
 * @param {number} at
 * @param {string} opening what to say before the first move
 */
export function comment(timeline, at, opening) {
  const { steps, scores, ceilings, game, review } = timeline;
  const loss = review?.losses.find(({ move }) => move === at);
  const last = at === steps.length;
  if (last && game.fault) say(`Illegal plan: ${game.fault.text}`, "fault");
  else if (loss) {
    const amount = (loss.least < loss.most ? "at least " : "") + counted(loss.least, "point");
    say(`Move ${grouped(at)} loses ${amount}. ${narrate(timeline, steps[at - 1])}`, "fault");
  } else if (last && scores[at] === ceilings[0]) say("The score meets the bound: no plan is better.", "good");
  else if (last && scores[at] === ceilings[at])
    say(
      `The game ends at ${grouped(scores[at])}, which is ${grouped(ceilings[0] - scores[at])} below the bound.`,
    );
  else say(at === 0 ? opening : narrate(timeline, steps[at - 1]));
}

/**
 * What is proved, and what is not.
 * @param {Review} review
 * @param {number} score at the end of the plan
 */
export function verdict({ losses, best, unplaced: [least, most], unsettled }, score) {
  const placed = losses.reduce((sum, loss) => sum + loss.least, 0);
  const none = most > 0 ? "No single move is proved to lose points." : "No move has lost anything.";
  const proved =
    placed > 0 ? `Proved: ${counted(placed, "point")} lost in ${counted(losses.length, "move")}.` : none;
  const range =
    least === 0 ? `up to ${grouped(most)}` : [...new Set([least, most])].map(grouped).join(" to ");
  const moves = `move${unsettled[0] < unsettled[1] ? "s" : ""} ${[...new Set(unsettled)].map(grouped).join(" to ")}`;
  const open = `Not settled: ${range} ${placed > 0 ? "more " : ""}points ${least > 0 ? "are" : "may be"} lost in ${moves}.`;
  const known = best > score ? ` The best plan known scores ${grouped(best)}.` : "";
  return proved + (most > 0 ? ` ${open}` : "") + known;
}

/**
 * Goes to the next loss of a reviewed timeline, or round to the first.
 * @param {Timeline} timeline
 */
export function goToNextLoss({ review, scores }) {
  if (!review) return;
  const next = review.losses.find(({ move }) => move > transport.step) ?? review.losses[0];
  if (next) transport.jump(next.move);
  else say(verdict(review, scores[scores.length - 1]), review.unplaced[1] === 0 ? "good" : "plain");
}
