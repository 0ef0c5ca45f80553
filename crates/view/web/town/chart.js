// A town's score, ceiling and bound against the moves, with its losses marked.
import { freshPen, theme } from "web/art.js";
import { find } from "web/dom.js";

/** @import { Timeline } from "web/town/timeline.js" */

const MARGIN = { left: 38, right: 8, top: 8, bottom: 18 };
/** How near a click must come to a loss to pick it, in pixels. */
const SNAP = 6;
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const canvas = find("chart", HTMLCanvasElement);

/** @param {Timeline} timeline */
function axes({ game, steps, ceilings }) {
  const width = Math.max(canvas.clientWidth - MARGIN.left - MARGIN.right, 1);
  const height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
  const [span, top] = [Math.max(steps.length, game.queue.length, 1), ceilings[0] || 1];
  const x = (/** @type {number} */ move) => MARGIN.left + (width * move) / span;
  const y = (/** @type {number} */ score) => MARGIN.top + height * (1 - Math.max(score, 0) / top);
  return { width, span, top, x, y };
}

/**
 * @param {number} most
 * @returns {number[]} up to five round numbers from 0
 */
function ticks(most) {
  const decade = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  const every = decade * ([1, 2, 5].find((factor) => most / (decade * factor) < 5) ?? 10);
  return Array.from({ length: Math.floor(most / every) + 1 }, (_, index) => index * every);
}

/**
 * @param {Timeline} timeline
 * @param {number} at
 */
export function drawChart(timeline, at) {
  const { scores, ceilings, steps, review } = timeline;
  const { width, span, top, x, y } = axes(timeline);
  const pen = freshPen(canvas);
  const stride = Math.ceil(span / width);
  /** @type {(value: (move: number) => number, end: number, colour: string, width: number, dash?: number[]) => void} */
  const line = (value, end, colour, lineWidth, dash = []) => {
    pen.beginPath();
    for (let move = 0; move < end; move += stride) pen.lineTo(x(move), y(value(move)));
    pen.lineTo(x(end), y(value(end)));
    Object.assign(pen, { strokeStyle: theme(colour), lineWidth, lineJoin: "round" }).setLineDash(dash);
    pen.stroke();
  };
  Object.assign(pen, { font: "10px system-ui, sans-serif", fillStyle: theme("muted"), textAlign: "right" });
  for (const score of ticks(top)) {
    line(() => score, span, "line", 1);
    pen.fillText(SHORT.format(score), MARGIN.left - 5, y(score) + 3);
  }
  pen.fillText("move", MARGIN.left - 9, y(0) + 14);
  pen.textAlign = "center";
  for (const move of ticks(span)) {
    pen.fillRect(x(move), y(0), 1, 3);
    pen.fillText(SHORT.format(move), Math.min(x(move), canvas.clientWidth - 12), y(0) + 14);
  }
  line(() => top, span, "muted", 1.5, [6, 4]);
  line((move) => ceilings[move], steps.length, "backward", 2, [2, 2]);
  line((move) => scores[move], steps.length, "pale-wall", 2);
  line((move) => scores[move], at, "accent", 2.5);
  pen.lineTo(x(at), y(0));
  pen.lineTo(x(0), y(0));
  Object.assign(pen, { fillStyle: theme("accent"), globalAlpha: 0.14 }).fill();
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.arc(x(at), y(scores[at]), 4, 0, 2 * Math.PI);
  pen.fill();
  Object.assign(pen, { fillStyle: theme("fault"), strokeStyle: theme("fault"), lineWidth: 1.5 }).setLineDash(
    [],
  );
  for (const { move, proved } of review?.losses ?? []) {
    pen.beginPath();
    for (const [right, down] of [
      [-4, -7],
      [4, -7],
      [0, 0],
    ])
      pen.lineTo(x(move) + right, y(ceilings[move]) + down);
    pen.closePath();
    if (proved > 0) pen.fill();
    pen.stroke();
  }
}

/**
 * Reports the move under a click or a drag.
 * @param {() => Timeline | undefined} shown
 * @param {(move: number) => void} pick
 */
export function onChartPick(shown, pick) {
  /** @param {PointerEvent} event */
  const point = ({ buttons, offsetX }) => {
    const timeline = shown();
    if (buttons !== 1 || !timeline) return;
    const { width, span, x } = axes(timeline);
    const gap = (/** @type {number} */ move) => Math.abs(x(move) - offsetX);
    const [loss] = (timeline.review?.losses ?? []).map(({ move }) => move).sort((a, b) => gap(a) - gap(b));
    pick(gap(loss) <= SNAP ? loss : Math.round((span * (offsetX - MARGIN.left)) / width));
  };
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointermove", point);
}
