// The static page in Firefox, which FIREFOX names if it is not on the path. Puppeteer drives it, because
// Playwright sends commands that a stock Firefox lacks.
import test from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { example, onPath, STATIC_PAGE } from "./support.js";

function sees(page, id, pattern) {
  const reads = (id, pattern) => new RegExp(pattern).test(document.getElementById(id)?.textContent);
  return page.waitForFunction(reads, { timeout: 60_000 }, id, pattern);
}

test("the static page solves, stops and stores in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 1100, height: 900 });
  await page.goto(pathToFileURL(STATIC_PAGE).href);
  await page.waitForSelector('body[aria-busy="false"]');
  for (const [name, opened, solved] of [
    ["mansion.maze", ["optimum", "^36$"], ["message", "All home after 36 steps."]],
    ["village.game", ["tiles", "10 tiles left"], ["score", "3,020"]],
  ]) {
    await page.click("#paste");
    await page.$eval("#pasted", (field, text) => (field.value = text), example(name));
    await page.click("#paste-open");
    await sees(page, ...opened);
    await page.click("#finish");
    await sees(page, ...solved);
  }
  await page.click("#start");
  await page.locator("#new-crowd").click();
  await sees(page, "agent-count", "of 120");
  await page.select("#seconds", "60");
  await page.select("#objective", "sum-of-costs");
  await page.click("#solve");
  await sees(page, "progress", "^Sum of costs");
  await page.click("#stop");
  await sees(page, "message", "before it was stopped");
  await page.waitForSelector('body[aria-busy="false"]');
  const sum = await page.$eval("#costs", (figure) => figure.textContent);
  await page.reload();
  await sees(page, "costs", `^${sum}$`);
});
