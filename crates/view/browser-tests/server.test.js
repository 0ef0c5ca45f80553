// Work that outlasts what only the served page meets: a server that stops, or comes back with other arguments.
import assert from "node:assert/strict";
import test from "node:test";
import {
  CHAIN,
  choose,
  click,
  drag,
  entries,
  file,
  idle,
  keys,
  PASSING,
  play,
  read,
  reload,
  run,
  saved,
  sees,
  spot,
} from "./support.js";

const game = file("chain.game", CHAIN);
const maze = file("passing.maze", PASSING);
const THREE = file("three.plan", "PUT 1 3\nPUT 2 1\nPUT 3 1\nEND\n");
const STOPPED = /The server has stopped/;

test("New leaves a file's town, under its name, for the next run", async (t) => {
  const page = await play(t, ["town", "play", game]);
  await click(page, 0, 2);
  await page.click("#new");
  await reload(page);
  await sees(page, { title: "A generated town", tiles: "120 tiles left" });
  await page.server.restart();
  await reload(page);
  await sees(page, { title: game, score: "124" });
  await choose(page, "A generated town");
  await sees(page, { tiles: "120 tiles left" });
});

test("a game keeps its point table when the server comes back with another", async (t) => {
  const page = await play(t, ["town", "play", game]);
  await click(page, 0, 2);
  await sees(page, { score: "124" });
  await page.server.restart(["town", "play", game, "--points=1,2,3,4,5,6,7,8,9"]);
  await click(page, 1, 0);
  await sees(page, { score: "128" });
  await reload(page);
  await click(page, 0, 2);
  await sees(page, { score: "6" });
  assert.match(String(await entries(page)), /2 moves, 128 points/);
});

test("no action on a town changes it while the server is stopped", async (t) => {
  const page = await play(t, ["town", "play", game, "--plan", THREE]);
  await keys(page, "z");
  await sees(page, { clock: "2 / 3" });
  await page.server.stop();
  const before = await entries(page);
  const buttons = ["hint", "finish", "new", "next-loss"].map((id) => () => page.click(`#${id}`));
  const opening = () =>
    page.setInputFiles("#chooser", { name: "a", mimeType: "text/plain", buffer: Buffer.from(CHAIN) });
  for (const act of [...buttons, () => click(page, 2, 2), opening]) {
    await page.locator("#message").evaluate((message) => message.replaceChildren());
    await act();
    await sees(page, { message: STOPPED, clock: "2 / 3", title: game });
    await idle(page);
  }
  assert.deepEqual(await entries(page), before);
  assert.equal(read(await saved(page, "save-plan")), read(THREE));
});

test("no action on a maze changes it while the server is stopped, and a drawing waits for it", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  await keys(page, "ArrowRight", "Enter", "ArrowRight");
  await sees(page, { clock: "1 / 1", "route-0": "A 1", needed: /^\d$/ });
  await page.server.stop();
  for (const id of ["go", "once", "right", "hint", "finish", "new"]) {
    await page.locator("#message").evaluate((message) => message.replaceChildren());
    await page.click(`#${id}`);
    await idle(page);
    await sees(page, { message: STOPPED, clock: "1 / 1", "route-0": "A 1" });
  }
  await page.click("#edit");
  await idle(page);
  await drag(page, [2, 1], [2, 7]);
  await page.click("#done");
  await idle(page);
  await sees(page, { message: STOPPED });
  assert.ok(await page.isVisible("#done"));
  await page.server.restart();
  await page.click("#done");
  await sees(page, { title: "A drawn maze", clock: "0 / 0" });
  assert.match(String(await entries(page)), /1 step, routes of 1/);
  assert.match(read(await saved(page, "save-puzzle")), /\n# {3}# {3}#\n0 0 0|\n# {7}#\n#{9}\n/);
});

test("a town's line outlasts a hurried Hint and Finish, the move that was next, and a branch", async (t) => {
  const long = file("long.game", run("town", "generate", "--queue=60", "--seed=3"));
  run("town", "solve", long, "--node-limit=3000000", "--threads=1", "-o", "good.plan");
  const page = await play(t, ["town", "play", long, "--plan", "good.plan", "--time-limit=0.0001"]);
  await page.locator("#scrubber").fill("0");
  await page.click("#hint");
  await sees(page, { message: /no more than your plan's/ });
  await keys(page, "Enter");
  await sees(page, { clock: /^1 \/ \d\d$/ });
  await page.click("#finish");
  await idle(page);
  // Saved while it plays.
  assert.equal(read(await saved(page, "save-plan")), read("good.plan"));
  assert.equal((await entries(page)).length, 1);

  await page.locator("#scrubber").fill("1");
  assert.equal(read(await saved(page, "save-plan")), read("good.plan"));
  const [first, row, column] = read(await saved(page, "save-part")).match(/^\w+ (\d) (\d)\nEND\n$/);
  assert.ok(read("good.plan").startsWith(first.slice(0, -4)));
  await page.click("#bomb");
  await page.mouse.dblclick(...(await spot(page, row - 1, column - 1)));
  await idle(page);
  await sees(page, { clock: "2 / 2" });
  await page.click("#earlier");
  await idle(page);
  assert.equal(read(await saved(page, "save-plan")), read("good.plan"));
});

test("a click while the solver thinks leaves its answer", async (t) => {
  const page = await play(t, ["town", "play", game]);
  let answer;
  const asked = new Promise((done) =>
    page.route("**/town/solve", (route) => done((answer = () => route.continue()))),
  );
  await page.click("#hint");
  await asked;
  await click(page, 2, 2);
  await answer();
  await idle(page);
  await sees(page, { clock: "0 / 0", message: /^Hint/ });
});

test("hand-made routes outlast Hint and Finish, and steps undone outlast taking the next again", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  await keys(page, "Space", "Space", "ArrowRight", "h");
  await sees(page, { message: /^Hint/, "route-0": "A 3" });
  await keys(page, "f");
  await idle(page);
  assert.equal(run("ghosts", "check", maze, "--plan", await saved(page, "save-plan")), "7\n");
  await page.locator("#scrubber").fill("0");
  await keys(page, "h");
  await sees(page, { message: /home in 7, as in your plan/ });
  await keys(page, "Enter");
  await sees(page, { clock: "1 / 7" });
  await page.click("#earlier");
  await sees(page, { clock: "0 / 0", "route-0": "A 3" });
});

test("the editor undoes, ignores an empty field, and keeps a cancelled drawing", async (t) => {
  const page = await play(t, ["ghosts", "play", maze]);
  const text = () => idle(page).then(() => page.inputValue("#text"));
  await page.click("#edit");
  await idle(page);
  await page.fill("#rows", "");
  await page.locator("#rows").blur();
  assert.equal(await text(), PASSING);
  await drag(page, [2, 1], [2, 3]);
  const drawn = await text();
  await page.click("#empty");
  assert.doesNotMatch(await text(), /#/);
  await keys(page, "Control+z");
  assert.equal(await text(), drawn);
  await page.click("#undo");
  assert.equal(await text(), PASSING);
  await page.click("#redo");
  await page.click("#cancel");
  await page.click("#earlier");
  assert.equal(await text(), drawn);
});

test("a request that fails while loading changes nothing", async (t) => {
  const page = await play(t, ["town", "play", game]);
  await click(page, 0, 2);
  await sees(page, { clock: "1 / 1" });
  await page.route("**/town/open", (route) => route.fulfill({ status: 502, body: "no tunnel" }), {
    times: 1,
  });
  await reload(page);
  await sees(page, { message: "No tunnel" });
  await page.click("#latest .entry");
  await sees(page, { clock: "1 / 1", score: "124" });
});
