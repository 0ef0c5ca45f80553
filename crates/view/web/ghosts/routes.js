// The routes that a player gives the ghosts: drawn on the board, listed beside it, and explained when they clash.
import { ART, freshPen, label, paint } from "web/art.js";
import { button, counted, make, part, press, show } from "web/dom.js";
import { colourOf, drawGhost, nameOf, samePlace } from "web/ghosts/draw.js";

/** @import { Pen, Place } from "web/art.js" */
/** @import { Fault, Maze, MazeView } from "web/ghosts/draw.js" */

/**
 * Each route as a line, with its length at its end and a mark where it waits.
 * @param {Pen} pen
 * @param {MazeView} view
 * @param {Place[]} places where the ghosts stand
 * @param {Place[][]} routes
 */
export function drawRoutes(pen, view, places, routes) {
  const { cell } = view.viewport;
  const side = Math.max(cell * 0.55, 20);
  routes.forEach((route, agent) => {
    const stops = [places[agent], ...route];
    const points = view.path(pen, agent, stops, Math.max(2, cell * 0.1));
    points.forEach(([x, y], step) => {
      if (step === 0 || (step < route.length && !samePlace(stops[step - 1], stops[step]))) return;
      const at = { x: x - side / 2, y: y - side / 2, side };
      paint(pen, ART.ring, at, colourOf(agent));
      label(pen, step < route.length ? "II" : String(step), at, side * 0.42, ART.ink);
    });
  });
}

/**
 * A button for each ghost, with the length of its route.
 * @param {Maze} maze
 * @param {Place[][]} routes
 * @param {number} chosen
 * @param {(agent: number) => void} choose
 */
export function listGhosts(maze, routes, chosen, choose) {
  const list = part("ghosts");
  while (list.children.length > routes.length) list.lastChild?.remove();
  routes.forEach(({ length }, agent) => {
    if (!list.children[agent]) {
      const icon = make("canvas", { className: "icon" });
      const choice = list.appendChild(make("button", { id: `ghost-${agent}`, onclick: () => choose(agent) }));
      choice.append(icon, " ", make("span", { id: `route-${agent}` }));
      drawGhost(freshPen(icon, 26, 26), agent, "", { x: 0, y: 0, side: 26 });
    }
    show({ [`route-${agent}`]: nameOf(maze, agent) + (length ? ` ${length}` : "") });
    press(button(`ghost-${agent}`), agent === chosen);
  });
}

/**
 * A fault in words, with what to do if two ghosts have met.
 * @param {Fault} fault
 */
export function explain({ text, waits }) {
  if (!waits) return text;
  const cure =
    waits.length > 0 ? "let one wait, or step aside" : "no wait helps here, so one must step aside";
  return `${text}. Ghosts cannot share a cell or pass each other: ${cure}.`;
}

/**
 * Offers the waits that would get two ghosts past each other.
 * @param {Maze} maze
 * @param {Fault | null} fault
 * @param {(agent: number, steps: number) => void} wait
 */
export function offerWaits(maze, fault, wait) {
  const offers = (fault?.waits ?? []).map(([agent, steps]) => {
    const textContent = `Let ${nameOf(maze, agent)} wait${steps > 1 ? ` ${counted(steps, "step")}` : ""}`;
    return make("button", { textContent, onclick: () => wait(agent, steps) });
  });
  part("waits").replaceChildren(...offers);
}
