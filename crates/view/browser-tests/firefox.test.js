// The static page in Firefox, which FIREFOX names if it is not on the path. Puppeteer drives it, because
// Playwright sends commands that a stock Firefox lacks.
import test from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { example, onPath, STATIC_PAGE } from "./support.js";

/** Waits until the framed page's element has that text. The frame is replaced whenever a puzzle opens. */
function sees(page, id, text) {
  const reads = (id, text) =>
    document.querySelector("iframe")?.contentDocument.getElementById(id)?.textContent === text;
  return page.waitForFunction(reads, {}, id, text);
}

const framed = async (page) => (await page.$("iframe")).contentFrame();

test("the static page solves both examples in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1100, height: 900 });
  await page.goto(pathToFileURL(STATIC_PAGE).href);
  await sees(page, "title", "A generated maze");
  for (const [name, opened, solved] of [
    ["mansion.maze", ["optimum", "36"], ["message", "All home after 36 steps."]],
    ["village.game", ["tiles", "10 tiles left"], ["score", "3,020"]],
  ]) {
    const frame = await framed(page);
    await frame.click("#paste");
    await frame.$eval("#pasted", (field, text) => (field.value = text), example(name));
    await frame.click("#paste-open");
    await sees(page, ...opened);
    await (await framed(page)).click("#finish");
    await sees(page, ...solved);
  }
});
