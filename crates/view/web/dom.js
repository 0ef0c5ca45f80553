// Small helpers for the document. Text from files only ever goes into `textContent`.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/** @param {string} id */
export const field = (id) => find(id, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * The JSON that Rust put into the page.
 * @param {string} id
 * @returns {any}
 */
export const embedded = (id) => JSON.parse(part(id).textContent ?? "");

export const DATA = embedded("data");

const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} number */
export const grouped = (number) => NUMBERS.format(number);

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Record<string, string | number>} texts by the id of their element */
export function show(texts) {
  for (const [id, value] of Object.entries(texts)) {
    const text = typeof value === "number" ? grouped(value) : value;
    if (part(id).textContent !== text) part(id).textContent = text;
  }
}

/**
 * Puts a sentence under the board.
 * @param {string} text
 * @param {"plain" | "fault" | "good"} [tone]
 */
export function say(text, tone = "plain") {
  // A file's name keeps its case.
  show({ message: text.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) });
  part("message").dataset.tone = tone;
}

/** @param {unknown} error */
export function complain(error) {
  say(error instanceof Error ? error.message : String(error), "fault");
}

/** @param {Record<string, boolean>} usable by the id of their button */
export function enable(usable) {
  for (const [id, isUsable] of Object.entries(usable)) button(id).disabled = !isUsable;
}

/** @typedef {Record<string, (() => unknown) | undefined>} Actions */

/** @param {() => Actions} actions by the id of their button, or of the field whose change they follow */
export function onControls(actions) {
  addEventListener("click", ({ target }) => actions()[controlOf(target, "button")?.id ?? ""]?.());
  addEventListener("change", ({ target }) => actions()[controlOf(target, "input, select")?.id ?? ""]?.());
}

/** @type {(target: EventTarget | null, selector: string) => Element | null} */
const controlOf = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {() => Actions} actions by key in lower case, perhaps after `ctrl+` and `shift+` */
export function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const control = event.ctrlKey || event.metaKey;
    const shift = event.shiftKey && (control || event.key.startsWith("Arrow"));
    const action = actions()[(control ? "ctrl+" : "") + (shift ? "shift+" : "") + event.key.toLowerCase()];
    if (!action || event.altKey || belongsToControl(event)) return;
    event.preventDefault();
    focusBoard();
    action();
  });
}

/**
 * The four arrows as keys for `onKeys`.
 * @param {(down: number, right: number) => unknown} action
 */
export const arrows = (action, prefix = "") => ({
  [`${prefix}arrowup`]: () => action(-1, 0),
  [`${prefix}arrowdown`]: () => action(1, 0),
  [`${prefix}arrowleft`]: () => action(0, -1),
  [`${prefix}arrowright`]: () => action(0, 1),
});

/** Takes the focus from any control, so that Space and Enter are the board's again. */
export function focusBoard() {
  if (document.querySelector("dialog[open]")) return;
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  document.getElementById("actors")?.focus({ preventScroll: true });
}

// A control keeps the focus only for a keyboard's user, and not if the next thing to do is on the board.
let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", () => (byPointer = false), true);
addEventListener("click", ({ target }) => {
  const control = controlOf(target, "button, [type=range]");
  if (control && (byPointer || control.closest("[data-then=board]"))) focusBoard();
});
addEventListener("change", ({ target }) => {
  if (byPointer && target instanceof HTMLSelectElement) focusBoard();
});

/** @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, [type=number], [type=text], :has(dialog[open]), dialog[open] *"))
    return true;
  if (target.matches("[type=range]")) return /^(Arrow|Home|End)/.test(key);
  return target.matches("button") && (key === " " || key === "Enter");
}

/**
 * Shows one button of a group as chosen, or a switch as on.
 * @param {HTMLElement} element
 * @param {boolean} pressed
 */
export function press(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}
