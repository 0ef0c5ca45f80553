import assert from "node:assert/strict";
import test from "node:test";
import {
  assertFitsWidth,
  click,
  COLOURS,
  file,
  geometry,
  keys,
  painted,
  PASSING,
  PHONE,
  run,
  sees,
  spot,
  view,
} from "./support.js";

const maze = file("passing.maze", PASSING);

test("the buttons, the scrubber and the keys move through a plan", async (t) => {
  const page = await view(t, ["ghosts", "view", maze]);
  await sees(page, { title: maze, clock: "0 / 7", home: "0", makespan: "7", "makespan-bound": "optimal" });
  assert.ok(await painted(page, "actors", [1, 1], COLOURS.a));

  await page.click("#forward");
  await sees(page, { clock: "1 / 7" });
  await keys(page, "ArrowRight", "ArrowRight", "ArrowLeft");
  await sees(page, { clock: "2 / 7" });
  await page.locator("#scrubber").fill("5");
  await sees(page, { clock: "5 / 7" });

  await keys(page, "Home", "]", "Space");
  assert.equal(await page.inputValue("#speed"), "8");
  await sees(page, { home: "2", message: "All home after 7 steps. No plan is shorter." });
  assert.ok(await painted(page, "actors", [1, 6], COLOURS.a));
  assert.ok(await painted(page, "actors", [1, 2], COLOURS.b));
  assert.ok(!(await painted(page, "actors", [1, 1], COLOURS.a)));
});

test("ghosts glide between cells, and a pause comes to rest on the next", async (t) => {
  const page = await view(t, ["ghosts", "view", file("hall.maze", "5 1 1\na   A\n")]);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(1000);
  const inked = (column) =>
    page.evaluate((column) => {
      const [left, top, cell] = document.getElementById("stage").dataset.view.split(" ").map(Number);
      const pen = document.getElementById("actors").getContext("2d");
      return pen.getImageData(left + column * cell, top + cell / 2, 1, 1).data[3] > 0;
    }, column);
  await page.selectOption("#speed", "1");
  await page.click("#play");
  await page.clock.runFor(500);
  assert.ok(await inked(1), "the ghost is on the border between two cells");
  await page.getByRole("button", { name: "Pause" }).click();
  await page.clock.runFor(3000);
  assert.deepEqual([await inked(1), await inked(1.5)], [false, true]);
});

test("paths and goals are shown on demand", async (t) => {
  const page = await view(t, ["ghosts", "view", maze]);
  assert.ok(!(await painted(page, "backdrop", [1, 3], COLOURS.a)));
  await keys(page, "p");
  assert.ok(await painted(page, "backdrop", [1, 3], COLOURS.a));
  await page.click("#paths");
  assert.ok(await painted(page, "backdrop", [1, 6], COLOURS.a));
  await page.click("#goals");
  assert.ok(!(await painted(page, "backdrop", [1, 6], COLOURS.a)));

  await click(page, 1, 7);
  await sees(page, { message: /^Agent B stands on \[1, 7\]; its goal is \[1, 2\]/ });
  assert.ok(await painted(page, "actors", [1, 3], COLOURS.b));
});

test("an illegal plan plays up to its fault, which is marked and explained", async (t) => {
  const paths = [
    [1, 2, 3, 4, 5],
    [7, 6, 5, 4, 3],
  ].map((path) => path.map((column) => [1, column]));
  const page = await view(t, [
    "ghosts",
    "view",
    maze,
    "--plan",
    file("crash.plan", JSON.stringify({ paths })),
  ]);
  await sees(page, { clock: "2 / 2", message: "Illegal plan: step 3: agents A and B both stand on [1, 4]" });
  assert.ok(await painted(page, "actors", [1, 4], COLOURS.fault));
  await keys(page, "Home");
  assert.ok(!(await painted(page, "actors", [1, 4], COLOURS.fault)));
});

test("a thousand agents on a large map can be zoomed and panned", async (t) => {
  const agents = Array.from({ length: 1000 }, (_, agent) => [agent % 250, 60 * Math.floor(agent / 250)]);
  const map = file("open.map", `height 256\nwidth 256\nmap\n${`${".".repeat(256)}\n`.repeat(256)}`);
  const lines = agents.map(
    ([row, column]) => `0 open.map 256 256 ${column} ${row} ${column + 50} ${row} 50\n`,
  );
  const paths = agents.map(([row, column]) => Array.from({ length: 51 }, (_, step) => [row, column + step]));
  const plan = file("open.plan", JSON.stringify({ paths }));
  const page = await view(t, [
    "ghosts",
    "view",
    "--map",
    map,
    "--scen",
    file("open.scen", lines.join("")),
    "--plan",
    plan,
  ]);
  const whole = await geometry(page);

  await page.mouse.move(...(await spot(page, 128, 110)));
  await page.mouse.wheel(0, -900);
  await page.waitForFunction(() => document.getElementById("stage").dataset.view.startsWith("-"));
  const close = await geometry(page);
  assert.ok(close.cell > 5 * whole.cell);
  const [x, y] = await spot(page, 128, 110);
  await page.mouse.down();
  await page.mouse.move(x + 80, y + 40, { steps: 4 });
  await page.mouse.up();
  assert.ok((await geometry(page)).left > close.left + 40);

  await keys(page, "End");
  await sees(page, { home: "1,000" });
  assert.ok(await painted(page, "actors", [127, 110], COLOURS.b));
  await keys(page, "0");
  assert.deepEqual(await geometry(page), whole);
});

test("a file's name stays text", async (t) => {
  const name = file("<img src=x onerror=alert(1)>&amp;<!--.maze", PASSING);
  const page = await view(t, ["ghosts", "view", name]);
  await sees(page, { title: name, clock: "0 / 7" });
  assert.equal(await page.title(), `${name} · gridwright`);
});

test("the board follows the theme, and fits a phone", async (t) => {
  const page = await view(t, ["ghosts", "view", maze], { ...PHONE, colorScheme: "light" });
  await assertFitsWidth(page);
  assert.ok(await painted(page, "backdrop", [0, 4], "#3d4575"));
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForFunction(() => matchMedia("(prefers-color-scheme: dark)").matches);
  assert.ok(await painted(page, "backdrop", [0, 4], "#3b4478"));
});

test("the lesson races three searches to the counts of the table", async (t) => {
  const hall = file("lesson.maze", "7 5 3\na     B\n # # # \nC     c\n # # # \nb     A\n");
  const table = run("ghosts", "view", hall, "--search").trim().split("\n").slice(1);
  const page = await view(t, ["ghosts", "view", hall, "--search"], PHONE);
  await assertFitsWidth(page);
  await sees(page, { "#bfs .figure": "0", "#bfs .verdict": "" });
  await keys(page, "End");
  assert.equal(table.length, 3);
  for (const [name, answer, , states] of table.map((line) => line.split(/ {2,}/))) {
    await sees(page, { [`#${name} .figure`]: states, [`#${name} .verdict`]: answer });
  }
  await sees(page, { message: /two short searches beat a long one/ });

  const picture = () => page.locator("#bidirectional .maze").evaluate((canvas) => canvas.toDataURL());
  const everyone = await picture();
  await page.getByRole("button", { name: "B", exact: true }).click();
  assert.notEqual(await picture(), everyone);
});
