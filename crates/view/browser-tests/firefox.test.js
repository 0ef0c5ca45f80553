// The static page in Firefox, which FIREFOX names if it is not on the path.
import test from "node:test";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-core";
import { example, onPath, sees, STATIC_PAGE } from "./support.js";

test("the static page solves both examples in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(STATIC_PAGE).href);
  const frame = page.frameLocator("iframe");
  await sees(frame, { optimum: /^\d+$/ });
  for (const [name, opened, solved] of [
    ["mansion.maze", { optimum: "36" }, { message: "All home after 36 steps." }],
    ["village.game", { tiles: "10 tiles left" }, { score: "3,020" }],
  ]) {
    await frame.locator("#paste").click();
    await frame.locator("#pasted").fill(example(name));
    await frame.locator("#paste-open").click();
    await sees(frame, { title: "Pasted text", ...opened });
    await frame.locator("#finish").click();
    await sees(frame, solved);
  }
});
