// The page has one board and one clock. A screen says what they show, and which controls go with them.
import { onControls, onKeys, part, show } from "web/dom.js";
import { transport } from "web/transport.js";
import { Viewport } from "web/viewport.js";

/**
 * @typedef {import("web/viewport.js").Board & typeof transport.screen & {
 *   parts: string[], onLeave?: () => void,
 *   actions?: import("web/dom.js").Actions, keys?: import("web/dom.js").Actions}} Screen
 *   An element with `data-for` shows only if that names one of `parts`.
 */

export const viewport = new Viewport();
export { transport };

/** @type {Screen} */
let current = { parts: [] };
onControls(() => current.actions ?? {});
onKeys(() => current.keys ?? {});

/**
 * @param {Screen} screen
 * @param {{rows: number, columns: number}} size of its board
 */
export function enter(screen, size, steps = 0, at = 0) {
  current.onLeave?.();
  current = viewport.screen = transport.screen = screen;
  for (const element of document.querySelectorAll("[data-for]")) {
    const isWanted = screen.parts.some((name) => element.matches(`[data-for~="${name}"]`));
    element.classList.toggle("present", isWanted);
  }
  part("stage").classList.toggle("drawing", screen.brush !== undefined);
  show({ where: "" });
  viewport.setBoard(size);
  transport.length = steps;
  transport.jump(at);
  transport.pace();
}

/** @param {Record<string, () => unknown>} actions */
export const undoKeys = ({ undo, redo }) => ({
  z: undo,
  y: redo,
  "ctrl+z": undo,
  "ctrl+y": redo,
  "ctrl+shift+z": redo,
});
