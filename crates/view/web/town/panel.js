// Beside a town's board: the score against the bound, the coming queue and the items left.
import { ART, DARK, freshPen, paintSprite } from "web/art.js";
import { counted, find, grouped, make, part, show } from "web/dom.js";
import { drawChart, onChartPick } from "web/town/chart.js";
import { drawTile, signed } from "web/town/draw.js";
import { BOMB, KEYWORDS, PUT, STAR } from "web/town/timeline.js";

/** @import { Step, Timeline } from "web/town/timeline.js" */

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

export class Panel {
  /** @type {Timeline | undefined} */
  #timeline;
  #at = 0;

  /** @param {(move: number) => void} jump */
  constructor(jump) {
    onChartPick(() => this.#timeline, jump);
    const redraw = () => this.#timeline && this.update(this.#timeline, this.#at);
    new ResizeObserver(redraw).observe(part("queue"));
    DARK.addEventListener("change", redraw);
    for (const item of /** @type {const} */ (["star", "bomb"])) {
      paintSprite(freshPen(find(`${item}-icon`, HTMLCanvasElement)), ART[item], { x: 0, y: 0, side: 26 });
    }
  }

  /**
   * @param {Timeline} timeline
   * @param {number} at a number of moves
   */
  update(timeline, at) {
    [this.#timeline, this.#at] = [timeline, at];
    timeline.seek(at);
    const { game, used, scores, ceilings } = timeline;
    const bound = ceilings[0];
    show({
      score: scores[at],
      share: bound > 0 ? `${Math.floor((1000 * scores[at]) / bound) / 10}% of the bound` : "",
      ceiling: ceilings[at],
      bound,
      tiles: `${counted(game.queue.length - used[PUT], "tile")} left`,
      stars: `${grouped(game.stars - used[STAR])} of ${grouped(game.stars)}`,
      bombs: `${grouped(game.bombs - used[BOMB])} of ${grouped(game.bombs)}`,
    });
    drawQueue(game.queue.slice(used[PUT], used[PUT] + 20));
    drawChart(timeline, at);
  }
}

/** @param {number[]} points of each level */
export function listPoints(points) {
  part("points").replaceChildren();
  points.forEach((worth, index) => {
    const icon = make("canvas", { className: "icon", role: "img", ariaLabel: `Level ${index + 1}` });
    const item = part("points").appendChild(make("li", { title: ART.buildings[index].name }));
    item.append(icon, grouped(worth));
    drawTile(freshPen(icon), index + 1, { x: 0, y: 0, side: 26 });
  });
}

/** @param {string} coming */
function drawQueue(coming) {
  const canvas = find("queue", HTMLCanvasElement);
  const pen = freshPen(canvas);
  const [large, small] = [52, 36];
  const shown = Array.from(coming, Number).slice(0, 1 + Math.floor((canvas.clientWidth - large) / small));
  shown.forEach((level, index) => {
    const at = { x: large + (index - 1) * small, y: (large - small) / 2, side: small };
    drawTile(pen, level, index === 0 ? { x: 0, y: 0, side: large } : at);
  });
  canvas.ariaLabel = `Coming levels: ${shown.join(", ") || "none"}`;
}
