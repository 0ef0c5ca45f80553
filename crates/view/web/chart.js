// Lines against the steps of a plan. A click on them goes to its step.
import { DARK, freshPen, theme } from "web/art.js";
import { find } from "web/dom.js";
import { transport } from "web/screen.js";

/**
 * @typedef {object} Chart
 * @property {string} unit of its steps
 * @property {number} span the most steps
 * @property {number} top the greatest value
 * @property {number[]} values at each step
 * @property {{values: number[], colour: string, dash: number[]}[]} guides other lines
 * @property {[step: number, value: number][]} marks
 */

const MARGIN = { left: 38, right: 8, top: 8, bottom: 18 };
/** How near a click must come to a mark to pick it, in pixels. */
const SNAP = 6;
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const canvas = find("chart", HTMLCanvasElement);
/** @type {Chart} */
let chart = { unit: "", span: 1, top: 1, values: [0], guides: [], marks: [] };

const width = () => Math.max(canvas.clientWidth - MARGIN.left - MARGIN.right, 1);
/** @param {number} step */
const x = (step) => MARGIN.left + (width() * step) / (chart.span || 1);
/** @param {number} value */
const y = (value) =>
  MARGIN.top +
  (canvas.clientHeight - MARGIN.top - MARGIN.bottom) * (1 - Math.max(value, 0) / (chart.top || 1));

/**
 * @param {number} most
 * @param {number} finest gap between them
 * @returns {number[]} up to five round numbers from 0
 */
function ticks(most, finest) {
  const decade = Math.max(finest, 10 ** Math.floor(Math.log10(most / 5)));
  const every = decade * ([1, 2, 5].find((factor) => most / (decade * factor) < 5) ?? 10);
  return Array.from({ length: Math.floor(most / every) + 1 }, (_, index) => index * every);
}

export function drawChart(shown = chart) {
  const { unit, span, top, values, guides, marks } = (chart = shown);
  const [pen, last] = [freshPen(canvas), values.length - 1];
  const [at, stride] = [Math.min(Math.floor(transport.time), last), Math.ceil(span / width()) || 1];
  /** @type {(values: number[], end: number, colour: string, width: number, dash?: number[]) => void} */
  const line = (values, end, colour, lineWidth, dash = []) => {
    pen.beginPath();
    for (let step = 0; step < end; step += stride) pen.lineTo(x(step), y(values[step] ?? values[0]));
    pen.lineTo(x(end), y(values[end] ?? values[0]));
    Object.assign(pen, { strokeStyle: theme(colour), lineWidth, lineJoin: "round" }).setLineDash(dash);
    pen.stroke();
  };
  Object.assign(pen, { font: "10px system-ui, sans-serif", fillStyle: theme("muted"), textAlign: "right" });
  for (const value of ticks(top, 0.01)) {
    line([value], span, "line", 1);
    pen.fillText(SHORT.format(value), MARGIN.left - 5, y(value) + 3);
  }
  pen.fillText(unit, MARGIN.left - 9, y(0) + 14);
  pen.textAlign = "center";
  for (const step of ticks(span, 1)) {
    pen.fillRect(x(step), y(0), 1, 3);
    pen.fillText(SHORT.format(step), Math.min(x(step), canvas.clientWidth - 12), y(0) + 14);
  }
  // A guide of one value is level from end to end.
  for (const { values, colour, dash } of guides)
    line(values, values.length > 1 ? last : span, colour, 2, dash);
  line(values, last, "pale-wall", 2);
  line(values, at, "accent", 2.5);
  pen.lineTo(x(at), y(0));
  pen.lineTo(x(0), y(0));
  Object.assign(pen, { fillStyle: theme("accent"), globalAlpha: 0.14 }).fill();
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.arc(x(at), y(values[at]), 4, 0, 2 * Math.PI);
  pen.fill();
  pen.fillStyle = theme("fault");
  for (const [step, value] of marks) pen.fillText("▼", x(step), Math.max(y(value), MARGIN.top));
}

/** @param {MouseEvent} event */
function pick({ offsetX }) {
  const gap = (/** @type {number} */ step) => Math.abs(x(step) - offsetX);
  const [mark] = chart.marks.map(([step]) => step).sort((one, other) => gap(one) - gap(other));
  transport.jump(gap(mark) <= SNAP ? mark : Math.round((chart.span * (offsetX - MARGIN.left)) / width()));
}

// A finger that moves is scrolling the page, so only a mouse drags.
canvas.addEventListener("click", pick);
canvas.addEventListener(
  "pointermove",
  (event) => event.pointerType === "mouse" && event.buttons === 1 && pick(event),
);
new ResizeObserver(() => drawChart()).observe(canvas);
DARK.addEventListener("change", () => drawChart());
