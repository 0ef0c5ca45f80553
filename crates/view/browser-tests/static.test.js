// The page that `cargo xtask page` builds. GRIDWRIGHT_PAGE names it, if it is not in its usual place.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import test from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertFitsWidth,
  example,
  file,
  give,
  keys,
  PHONE,
  run,
  saved,
  sees,
  STATIC_PAGE,
  visit,
} from "./support.js";

const fromFile = (t, options) => visit(t, pathToFileURL(STATIC_PAGE).href, { offline: true, ...options });

test("from a file and offline, both puzzles are opened, solved, saved and kept", async (t) => {
  const page = await fromFile(t);
  const frame = page.frameLocator("iframe");
  await sees(frame, { title: "A generated maze", optimum: /^\d+$/ });
  await give(frame, { "mansion.maze": example("mansion.maze") });
  await sees(frame, { title: "mansion.maze", optimum: "36" });
  await frame.locator("#finish").click();
  await sees(frame, { clock: /\/ 36$/ });
  const plan = await saved(page, "save-plan", frame);
  assert.equal(run("ghosts", "check", file("m.maze", example("mansion.maze")), "--plan", plan), "36\n");

  await frame.locator("body").evaluate((body, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "village.game"));
    body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, example("village.game"));
  await sees(frame, { title: "village.game", tiles: "10 tiles left" });
  await keys(page, "f");
  await sees(frame, { score: "3,020", message: /no plan is better/ });
  await page.reload();
  await sees(frame, { title: "village.game", score: "3,020" });

  await frame.locator("body").evaluate((body) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "PUT 1 2\nPUT 1 2\nEND\n");
    body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await sees(frame, { message: /^Illegal plan: move 2/ });
  await page.click("#ghosts");
  await sees(frame, { title: "mansion.maze", clock: "36 / 36" });
});

test("from any folder of a host, on a phone, a crowd is solved, saved and checked", async (t) => {
  const server = createServer((_, reply) =>
    reply.setHeader("Content-Type", "text/html").end(readFileSync(STATIC_PAGE)),
  );
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await visit(t, `http://127.0.0.1:${server.address().port}/some/folder/`, PHONE);
  const frame = page.frameLocator("iframe");
  const map = `type octile\nheight 12\nwidth 40\nmap\n${`${".".repeat(40)}\n`.repeat(12)}`;
  const scenario = Array.from(
    { length: 40 },
    (_, x) => `0 hall.map 40 12 ${x} 0 ${(x + 3) % 40} 11 0\n`,
  ).join("");
  await sees(frame, { optimum: /^\d+$/ });
  await page.selectOption("#seconds", "60");
  await give(frame, { "hall.map": map, "hall.scen": `version 1\n${scenario}` });
  await sees(frame, { agents: "of 40", makespan: "48" });
  await assertFitsWidth(page);

  await page.fill("#agents", "30");
  await page.click("#solve");
  await sees(frame, { agents: "of 30", makespan: "14" });
  const plan = await saved(page, "save-plan");
  const files = ["--map", file("hall.map", map), "--scen", file("hall.scen", scenario), "--plan", plan];
  assert.equal(run("ghosts", "check", ...files), "14\n");

  const paths = Array.from({ length: 28 }, (_, x) => [
    [0, x],
    [0, 0],
  ]);
  await give(page, { "bad.plan": JSON.stringify({ paths }) });
  await sees(page, { message: /^Illegal plan: step 1/ });
  await sees(frame, { agents: "of 28", makespan: "illegal" });
});
