// The screen that replays a town: its board, the score against the bound, the coming queue and the items left.
import { ART, freshPen, paintSprite } from "web/art.js";
import { drawChart } from "web/chart.js";
import { counted, DATA, find, grouped, show } from "web/dom.js";
import { enter, transport, viewport } from "web/screen.js";
import { comment, goToNextLoss, verdict } from "web/town/commentary.js";
import { drawTile, TownView } from "web/town/draw.js";
import { BOMB, PUT, STAR, Timeline } from "web/town/timeline.js";

/** @import { Screen } from "web/screen.js" */

/** The sides of the next tile and of those after it, in pixels. */
const [NEXT, LATER] = [52, 36];

const queue = find("queue", HTMLCanvasElement);
/** @type {Timeline | undefined} */
let shown;
new ResizeObserver(drawSupplies).observe(queue);

function drawSupplies() {
  if (!shown) return;
  const [pen, first] = [freshPen(queue), shown.used[PUT]];
  const room = 1 + Math.max(0, Math.floor((queue.clientWidth - NEXT) / LATER));
  const coming = Array.from(shown.game.queue.slice(first, first + room), Number);
  coming.forEach((level, index) => {
    const at = { x: NEXT + (index - 1) * LATER, y: (NEXT - LATER) / 2, side: LATER };
    drawTile(pen, level, index === 0 ? { x: 0, y: 0, side: NEXT } : at);
  });
  queue.ariaLabel = `Coming levels: ${coming.join(", ") || "none"}`;
  for (const item of /** @type {const} */ (["star", "bomb"])) {
    paintSprite(freshPen(find(`${item}-icon`, HTMLCanvasElement)), ART[item], { x: 0, y: 0, side: 26 });
  }
}

/**
 * Shows the move that the clock is at.
 * @param {Timeline} timeline
 * @param {string} opening what to say before the first move
 */
export function report(timeline, opening) {
  const at = Math.floor(transport.time);
  (shown = timeline).seek(at);
  const { game, used, scores, ceilings, steps, review } = timeline;
  show({
    score: scores[at],
    ceiling: ceilings[at],
    bound: ceilings[0],
    verdict: review ? verdict(review, scores[steps.length]) : "",
    tiles: `${counted(game.queue.length - used[PUT], "tile")} left`,
    stars: `${grouped(game.stars - used[STAR])} of ${grouped(game.stars)}`,
    bombs: `${grouped(game.bombs - used[BOMB])} of ${grouped(game.bombs)}`,
  });
  drawSupplies();
  drawChart({
    unit: "move",
    span: Math.max(steps.length, game.queue.length),
    top: ceilings[0],
    values: scores,
    guides: [
      { values: [ceilings[0]], colour: "muted", dash: [6, 4] },
      { values: ceilings, colour: "backward", dash: [2, 2] },
    ],
    marks: review?.losses.map(({ move }) => [move, ceilings[move]]) ?? [],
  });
  comment(timeline, at, opening);
  viewport.redrawNow();
}

/** Begins the page that `town view` writes. */
export function replay() {
  const timeline = new Timeline(DATA.history);
  const [view, moves] = [new TownView(timeline), timeline.steps.length];
  timeline.accept(DATA.review);
  /** @type {Screen} */
  const screen = {
    parts: ["board", "clock", "replay", "town"],
    actions: { "next-loss": () => goToNextLoss(timeline) },
    keys: { ...transport.keys, l: () => goToNextLoss(timeline) },
    drawBackdrop: (pen) => view.plots(pen),
    drawActors: (pen) => view.draw(pen, transport.time),
    onTime: () => report(timeline, `A plan of ${counted(moves, "move")}.`),
    onRest: () => view.reveal(transport.goal),
  };
  enter(screen, timeline.game, moves, timeline.game.fault ? moves : 0);
}
