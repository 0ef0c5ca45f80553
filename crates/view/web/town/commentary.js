// What a town's pages say of the move shown, and finding the next one that lost points.
import { counted, grouped, say } from "web/dom.js";
import { narrate } from "web/town/panel.js";

/** @import { Transport } from "web/transport.js" */
/** @import { Loss, Timeline } from "web/town/timeline.js" */

/** @param {Loss} loss */
function describe({ after, move, points, proved }) {
  const which =
    move === after + 1 ? `Move ${grouped(move)}` : `A move from ${grouped(after + 1)} to ${grouped(move)}`;
  if (proved === 0)
    return `${which} may lose ${counted(points, "point")}: the solver finds that much less after it`;
  return `${which} loses at least ${counted(proved, "point")}`;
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
  else if (loss) say(`${describe(loss)}. ${narrate(timeline, steps[at - 1])}`, "fault");
  else if (last && scores[at] === ceilings[0]) say("The score meets the bound: no plan is better.", "good");
  else if (last && scores[at] === ceilings[at])
    say(`The game comes to ${grouped(scores[at])}: no move can add to it.`, "good");
  else say(at === 0 ? opening : narrate(timeline, steps[at - 1]));
}

/**
 * Goes to the next loss of a reviewed timeline, or round to the first.
 * @param {Timeline} timeline
 * @param {Transport} transport
 */
export function goToNextLoss({ review, ceilings, scores }, transport) {
  if (!review) return;
  const { losses, best } = review;
  const next = losses.find(({ move }) => move > transport.step) ?? losses[0];
  if (next) return transport.jump(next.move);
  const left = best - scores[scores.length - 1];
  const verdict =
    best === ceilings[0] ? "No move has lost anything." : "The solver finds no move that lost points.";
  say(verdict + (left > 0 ? ` Playing on gains ${counted(left, "point")}.` : ""), "good");
}
