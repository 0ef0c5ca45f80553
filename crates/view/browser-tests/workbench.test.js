// Opening plans, finding their faults and losses, and the pages by keyboard and by finger.
import assert from "node:assert/strict";
import test from "node:test";
import {
  CHAIN,
  click,
  COLOURS,
  entries,
  example,
  file,
  geometry,
  give,
  idle,
  keys,
  painted,
  PASSING,
  PHONE,
  play,
  press,
  read,
  run,
  saved,
  sees,
  spot,
  view,
} from "./support.js";

const game = file("chain.game", CHAIN);
const maze = file("passing.maze", PASSING);
const BLUNDER = file("blunder.plan", "PUT 1 3\nBOMBER 3 5\nPUT 2 1\nEND\n");
const CRASH = "Agent 0: (1,1)->(1,2)->(1,3)->(1,4)->(2,4)->\nAgent 1: (1,7)->(1,6)->(1,5)->(1,4)->(1,3)->\n";
const wide = file(
  "wide.game",
  `100 100\n0 0\n${`${".".repeat(100)}\n`.repeat(100)}50000\n${"1 ".repeat(50_000)}\n`,
);

test("a town and its plan are opened, in any encoding, and a bad file changes nothing", async (t) => {
  const page = await play(t, ["town", "play"]);
  await give(page, { "b.plan": "PUT 1 3\r\nEND\r\n", "b.txt": Buffer.from(`\ufeff${CHAIN}`, "utf16le") });
  await sees(page, { title: "b.txt", clock: "1 / 1", score: "124" });
  for (const [text, message] of [
    [CHAIN.replace("11.22", "11x22"), /^bad:3:3/],
    [CRASH, /for another puzzle/],
    ["Dear diary", /no known format/],
    ["", /is an empty file/],
  ]) {
    await give(page, { bad: text });
    await sees(page, { message, title: "b.txt", clock: "1 / 1" });
  }
  await page.click("#paste");
  await page.fill("#pasted", "PUT 2 2\nPUT 3 5\nEND\n");
  await page.click("#paste-open");
  await sees(page, { message: /^Illegal plan: move 2/, score: "24" });
  assert.match(String(await entries(page)), /124 points/);
  await click(page, 0, 2);
  await sees(page, { clock: "2 / 2", message: /^PUT 1 3/ });
});

test("an illegal plan says so, though its legal moves begin a stored line", async (t) => {
  const page = await play(t, ["town", "play", game, "--plan", file("good.plan", "PUT 1 3\nPUT 2 2\nEND\n")]);
  await page.server.restart(["town", "play", game, "--plan", file("bad.plan", "PUT 1 3\nPUT 1 3\nEND\n")]);
  await page.reload();
  await sees(page, { message: /^Illegal plan: move 2/, clock: "1 / 1" });
  assert.match(String(await entries(page)), /2 moves/);
});

test("a plan's collision is explained, and a wait before it mends it", async (t) => {
  const page = await play(t, ["ghosts", "play", maze, "--plan", file("crash.plan", CRASH)]);
  await sees(page, { clock: "2 / 2", message: /A and B both stand on \[1, 4\]. Ghosts cannot share/ });
  await sees(page, { waits: "Let B wait" });
  await page.click("#waits button");
  await keys(page, "Enter");
  await sees(page, { clock: "5 / 5" });

  await give(page, { "head-on.plan": CRASH.replace("(2,4)", "(1,5)") });
  await sees(page, { message: /no wait helps/, waits: "" });
});

test("a loss is placed on its move, by the button and by the chart", async (t) => {
  const page = await view(t, ["town", "view", game, "--plan", BLUNDER]);
  const losses = [];
  for (let count = 0; count < 2; count++) {
    await page.click("#next-loss");
    losses.push(await page.textContent("#message"));
  }
  assert.ok(
    losses.some((text) => /^Move 2 loses \d+ points. BOMBER 3 5/.test(text)),
    String(losses),
  );
  await page.click("#chart", { position: { x: 38, y: 40 } });
  await sees(page, { clock: "0 / 3" });

  const playing = await play(t, ["town", "play", game, "--plan", BLUNDER, "--time-limit=60"]);
  await keys(playing, "l");
  await sees(playing, { message: /^Move \d loses \d/ });
});

test("an optimal plan for a line has a level ceiling and no loss", async (t) => {
  const line = file("line.game", `1 100\n0 0\n${".".repeat(100)}\n360\n${"1 ".repeat(360)}\n`);
  run("town", "solve", line, "-o", "line.plan");
  const page = await view(t, ["town", "view", line, "--plan", "line.plan"]);
  await keys(page, "l");
  await sees(page, { ceiling: "6,600", bound: "6,600", message: "No move has lost anything." });
});

test("an agent of a crowd is found by its number and followed, with its delay", async (t) => {
  const agents = Array.from({ length: 60 }, (_, row) => row);
  const map = file("lanes.map", `height 60\nwidth 200\nmap\n${`${".".repeat(200)}\n`.repeat(60)}`);
  const scenario = agents.map((row) => `0 lanes.map 200 60 0 ${row} 150 ${row} 150\n`).join("");
  const column = (row, step) => Math.min(150, row === 41 && step > 3 ? Math.max(3, step - 9) : step);
  const paths = agents.map((row) => Array.from({ length: 160 }, (_, step) => [row, column(row, step)]));
  const plan = file("lanes.plan", JSON.stringify({ paths }));
  const page = await view(t, [
    "ghosts",
    "view",
    "--map",
    map,
    "--scen",
    file("lanes.scen", scenario),
    "--plan",
    plan,
  ]);
  await sees(page, { delay: "9", lags: "41: 9" });
  await keys(page, "/", "6", "0", "Enter");
  await sees(page, { message: "There is no agent 60: they go from 0 to 59." });
  await page.fill("#finder", "41");
  await keys(page, "Enter");
  await sees(page, { message: /^Agent 41 stands on \[41, 0\].* step 159, a delay of 9/ });
  await keys(page, "End");
  const { left, cell } = await geometry(page);
  assert.ok(cell >= 18 && left + 150 * cell > 0 && left + 151 * cell < 750);
});

test("the mouse over a large game asks little, and a zoomed view follows the keys", async (t) => {
  const page = await play(t, ["town", "play", wide]);
  let bytes = 0;
  page.on("request", (request) => (bytes = Math.max(bytes, request.postData().length)));
  await page.mouse.move(...(await spot(page, 50, 0)));
  await page.mouse.move(...(await spot(page, 50, 99)), { steps: 9 });
  await sees(page, { message: /^Would be PUT 51 100/ });
  assert.ok(bytes < 11_000, `a question of ${bytes} bytes, where the game has more than 100,000`);

  await keys(page, ..."+++++", "ArrowLeft");
  await sees(page, { message: /^Would be PUT 51 99/ });
  const { left, top, cell } = await geometry(page);
  assert.ok(left + 99 * cell < 750);
  await keys(page, "Shift+ArrowDown");
  assert.ok((await geometry(page)).top < top);
});

test("by keyboard alone, Enter plays after a button, and a maze is drawn", async (t) => {
  const town = await play(t, ["town", "play", game]);
  await town.focus("#help");
  await keys(town, "Tab");
  assert.equal(await town.evaluate(() => document.activeElement.id), "actors");
  await town.focus("#hint");
  await keys(town, "Enter", "Enter");
  await sees(town, { clock: "1 / 1" });
  await keys(
    town,
    "z",
    "b",
    "ArrowUp",
    "ArrowUp",
    "ArrowLeft",
    "ArrowLeft",
    "ArrowLeft",
    "ArrowLeft",
    "Enter",
  );
  await idle(town);
  assert.match(String(await entries(town)), /1 move.*1 move/);

  const page = await play(t, ["ghosts", "play", maze]);
  await page.focus("#edit");
  await keys(page, "Enter");
  await idle(page);
  await keys(
    page,
    "ArrowDown",
    "ArrowDown",
    "ArrowRight",
    "ArrowDown",
    "Enter",
    "ArrowUp",
    "Enter",
    "ArrowDown",
    "Enter",
  );
  await idle(page);
  assert.match(await page.inputValue("#text"), /\n# B {3}Ab#\n#a## ####\n/);
});

test("a pinch draws nothing, and an empty maze shows its edge", async (t) => {
  const text = "6 4 1\na     \n      \n      \n     A\n0 0 0\n";
  const page = await play(t, ["ghosts", "play", file("empty.maze", text)], {
    ...PHONE,
    deviceScaleFactor: 1,
  });
  assert.ok(await painted(page, "backdrop", [1, -0.5], "#3d4575"));
  assert.ok(await painted(page, "backdrop", [1, 2], "#dddcd8"));
  await page.tap("#edit");
  await idle(page);
  const [x, y] = await spot(page, 1, 2);
  const before = await geometry(page);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...shifts) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: shifts.map((shift, id) => ({ x: x + shift, y, id })),
    });
  await touch("touchStart", 0);
  await touch("touchStart", 0, 40);
  await touch("touchMove", -50, 100);
  await touch("touchEnd");
  assert.ok((await geometry(page)).cell > before.cell);
  await idle(page);
  assert.equal(await page.inputValue("#text"), text);
  assert.ok(await page.isDisabled("#undo"));
});

test("Space pauses a Finish, and a hint leaves the tool as it was", async (t) => {
  const page = await play(t, ["town", "play", file("star.game", "1 4\n1 0\n44..\n0\n")]);
  await press(page, "hint");
  await sees(page, { message: /^Hint: STAR 1 3/ });
  assert.equal(await page.getAttribute("#put", "aria-pressed"), "true");
  await click(page, 0, 2);
  await sees(page, { stars: "0 of 1", score: "2,000" });

  await press(page, "new", "finish");
  const plan = read(await saved(page, "save-plan"));
  await keys(page, "ArrowDown", "Space");
  await idle(page);
  assert.equal(await page.getAttribute("#play", "aria-label"), "Play");
  assert.equal(read(await saved(page, "save-plan")), plan);
});

test("the start screen leads to each kind of puzzle, and a scenario can be played by hand", async (t) => {
  const page = await play(t, ["ghosts", "play"]);
  for (const kind of ["town", "crowd"]) {
    await press(page, "start", `new-${kind}`);
    await sees(page, { title: `A generated ${kind}` });
  }
  await give(page, { "warehouse.map": example("warehouse.map"), "w.scen": example("warehouse.scen") });
  await press(page, "by-hand");
  await sees(page, { title: "w.scen", "route-19": "T" });
  assert.ok(await painted(page, "actors", [2, 13], COLOURS.a));
});

test("a maze that the contest's format cannot hold is saved as YAML", async (t) => {
  const page = await play(t, ["ghosts", "play"]);
  await give(page, { "swap.txt": "2 2\n. .\n. .\n2\n0 0 0 1\n0 1 0 0\n" });
  const name = await saved(page, "save-puzzle");
  assert.deepEqual([name, run("ghosts", "solve", name)], ["ghosts.yaml", "3\n"]);
});
