// Runs the binary and drives Chromium. GRIDWRIGHT and CHROMIUM name them, if they are not in their usual places.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const BINARY = resolve(
  process.env.GRIDWRIGHT ?? join(import.meta.dirname, "../../../target/debug/gridwright"),
);
export const STATIC_PAGE = resolve(
  process.env.GRIDWRIGHT_PAGE ?? join(import.meta.dirname, "../../../target/gridwright.html"),
);
export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

const folder = mkdtempSync(join(tmpdir(), "gridwright-"));
const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  });
let browser;
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

export const read = (name) => readFileSync(join(folder, name), "utf8");
export const example = (name) => readFileSync(join(import.meta.dirname, "../../../examples", name), "utf8");

export const run = (...args) => execFileSync(BINARY, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** Opens a page that fails its test if it throws, or asks for anything but itself and its own server. */
export async function visit(t, url, { prepare, ...options } = {}) {
  browser ??= await launch();
  const context = await browser.newContext({ viewport: { width: 1100, height: 760 }, ...options });
  if (prepare) await context.addInitScript(prepare);
  const problems = [];
  const isOwn = (address) => [url, "data:", "blob:"].some((start) => address.startsWith(start));
  context.on("weberror", (error) => problems.push(error.error()));
  context.on(
    "console",
    (line) => line.text().includes("Content Security Policy") && problems.push(line.text()),
  );
  context.on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
  context.on("dialog", (dialog) => dialog.accept());
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  return page;
}

/** Writes a page with `view`, and opens it with the network off. */
export function view(t, args, options) {
  run(...args, "-o", "page.html");
  return visit(t, pathToFileURL(join(folder, "page.html")).href, { offline: true, ...options });
}

/** Starts `play` and opens its page. `page.server` stops it, and starts it again on the same port. */
export async function play(t, args, options) {
  let child;
  const start = async (args, port) => {
    child = spawn(BINARY, [...args, `--port=${port}`, "--no-open"], {
      cwd: folder,
      stdio: ["ignore", "pipe", "ignore"],
    });
    return (await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(30_000) }))[0];
  };
  const stop = async () => child.kill() && (await once(child, "exit"));
  t.after(stop);
  const url = await start(args, 0);
  const page = await visit(t, url, options);
  await idle(page);
  const restart = (others = args) => stop().then(() => start(others, new URL(url).port));
  return Object.assign(page, { server: { stop, restart } });
}

/**
 * One test on the served page and one on the static page, which is opened from a file with the network off.
 * `served` are further arguments of the command, and `prepare` runs in the static page before its own scripts.
 */
export function onBothPages(name, body, { served = [], prepare, ...options } = {}) {
  test(`served: ${name}`, async (t) => body(await play(t, ["town", "play", ...served], options), t));
  test(`static: ${name}`, async (t) => {
    const page = await visit(t, pathToFileURL(STATIC_PAGE).href, { offline: true, prepare, ...options });
    await idle(page);
    await body(page, t);
  });
}

export async function openTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await idle(tab);
  return tab;
}

export const idle = (page) => page.locator('body[aria-busy="false"]').waitFor();

export async function reload(page) {
  await idle(page);
  await page.reload();
  await idle(page);
}

/** Waits until each element, by id or selector, has that whole text or matches that pattern. */
export async function sees(page, expected) {
  for (const [name, text] of Object.entries(expected)) {
    const element = page.locator(name.startsWith("#") ? name : `#${name}`);
    const pattern = text instanceof RegExp ? text : new RegExp(`^${text.replace(/[^\w ]/g, "\\$&")}$`);
    const found = element.filter({ hasText: pattern }).waitFor({ state: "attached", timeout: 60_000 });
    await found.catch(async () => assert.fail(`${name} reads "${await element.textContent()}", not ${text}`));
  }
}

export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

export const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The board's corner and the side of a cell, on the stage. */
export async function geometry(page) {
  await frames(page);
  const [left, top, cell] = (await page.locator("#stage").getAttribute("data-view")).split(" ").map(Number);
  return { left, top, cell };
}

/** The middle of a cell, in the window. */
export async function spot(page, row, column) {
  await page.locator("#stage").scrollIntoViewIfNeeded();
  const [{ left, top, cell }, { x, y }] = [await geometry(page), await page.locator("#stage").boundingBox()];
  return [x + left + (column + 0.5) * cell, y + top + (row + 0.5) * cell];
}

export const click = async (page, row, column) => page.mouse.click(...(await spot(page, row, column)));

export async function drag(page, from, to) {
  await page.mouse.move(...(await spot(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await spot(page, ...to)));
  await page.mouse.up();
}

/** Opens files in the page: their contents by their names. */
export async function give(page, files) {
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.locator("#chooser").setInputFiles(chosen);
  await idle(page);
}

/** Clicks buttons, and waits for what each sets off. */
export async function press(page, ...ids) {
  for (const id of ids) await page.click(`#${id}`).then(() => idle(page));
}

export async function paste(page, text) {
  await page.click("#paste");
  await page.locator("#pasted").focus();
  await page.keyboard.insertText(text);
  await press(page, "paste-open");
}

/** The text of each entry of the history, without its time. */
export async function entries(page) {
  await press(page, "history");
  const texts = await page.locator("#entries .entry > :is(b, span)").allTextContents();
  await page.keyboard.press("Escape");
  return texts.flatMap((name, index) => (index % 2 ? [] : `${name}: ${texts[index + 1]}`));
}

export async function choose(page, text) {
  await press(page, "history");
  await page.locator("#entries .entry", { hasText: text }).first().click();
  await idle(page);
}

/** A MovingAI map of open floor, and a scenario in which `count` agents cross it from top to bottom. */
export function hall(name, count, shift = 3) {
  const line = (x) =>
    `0 ${name}.map 40 12 ${x % 40} ${Math.floor(x / 40)} ${(x + shift) % 40} ${11 - Math.floor(x / 40)} 0\n`;
  return {
    [`${name}.map`]: `type octile\nheight 12\nwidth 40\nmap\n${`${".".repeat(40)}\n`.repeat(12)}`,
    [`${name}.scen`]: `version 1\n${Array.from({ length: count }, (_, x) => line(x)).join("")}`,
  };
}

/** Offers a time that the page does not, so that a search ends at once or lasts until it is stopped. */
export function allow(page, seconds) {
  return page
    .locator("#seconds")
    .evaluate((select, value) => select.add(new Option(value, value, true, true)), seconds);
}

/** Whether a cell has pixels of a colour on one of the two layers. */
export async function painted(page, layer, [row, column], colour) {
  const { left, top, cell } = await geometry(page);
  const area = [left + column * cell, top + row * cell, cell, cell].map(Math.ceil);
  return page.locator(`#${layer}`).evaluate(
    (canvas, [area, colour]) => {
      const pixels = new Uint32Array(canvas.getContext("2d").getImageData(...area).data.buffer);
      const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
      return pixels.includes(new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0]);
    },
    [area, colour],
  );
}

/** Saves by a button of a dialog, and returns the name of a copy of the file. */
export async function saved(page, id, dialog = "save") {
  await press(page, dialog);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(`#${id}`)]);
  return file(download.suggestedFilename(), readFileSync(await download.path()));
}

export async function assertFitsWidth(page) {
  assert.ok(
    await page.evaluate((width) => document.documentElement.scrollWidth <= width, PHONE.viewport.width),
  );
}

/** Two ghosts must pass each other, by way of one niche. Seven steps at best. */
export const PASSING = "9 4 2\n#########\n#aB   Ab#\n#### ####\n#########\n0 0 0\n";

/** Its first tile sets off a chain of two merges in the middle of the top row. */
export const CHAIN = "3 5\n1 1\n11.22\n.....\n....3\n4\n1 1 1 2\n";

export const COLOURS = { a: "#ffb627", b: "#56b4e9", fault: "#e5243b", grass: "#e4f2c9", tree: "#92d3b8" };
