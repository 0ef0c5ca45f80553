// Each way in which a page could say something false, or show something other than was opened, on both pages.
import assert from "node:assert/strict";
import test from "node:test";
import {
  CHAIN,
  example,
  file,
  give,
  hall,
  idle,
  keys,
  onBothPages,
  painted,
  PASSING,
  paste,
  press,
  reload,
  run,
  sees,
  spot,
  view,
} from "./support.js";

/** A generated town's optimum, with a bomb on its highest building after `at` moves and then the best ending. */
function blundered(at, ...recipe) {
  const game = run("town", "generate", ...recipe);
  const solve = (text) =>
    JSON.parse(run("town", "solve", file("t.game", text), "--node-limit=20000000", "--threads=1", "--json"));
  const best = solve(game);
  const moves = best.plan.slice(0, at);
  const shown = run(
    "town",
    "view",
    "t.game",
    "--plan",
    file("t.plan", [...moves, "END"].join("\n")),
    `--step=${at}`,
  );
  const cells = Array.from(shown.split("move")[0].replace(/[^\d.]/g, ""));
  const top = cells.indexOf(cells.toSorted().at(-1));
  const board = cells.with(top, ".").join("").replace(/.{6}/g, "$&\n");
  const [, stars, bombs] = shown.match(/stars (\d+), bombs (\d+)/);
  const queue = game
    .trim()
    .split("\n")
    .at(-1)
    .split(" ")
    .slice(moves.filter((move) => move.startsWith("PUT")).length);
  const ending = solve(`6 6\n${stars} ${bombs - 1}\n${board}${queue.length}\n${queue.join(" ")}\n`).plan;
  const plan = [...moves, `BOMBER ${Math.floor(top / 6) + 1} ${(top % 6) + 1}`, ...ending].join("\n");
  const lost = best.score - run("town", "check", file("t.game", game), "--plan", file("t.plan", plan));
  return lost;
}

/** Cells as two digits: a row and a column. */
const path = (...cells) => cells.map((cell) => [Math.floor(cell / 10), cell % 10]);

/** The files of a plan on a small open map. */
function planned(paths) {
  const ends = (cells) => [cells[0], cells.at(-1)].flatMap((cell) => cell.toReversed()).join(" ");
  return {
    "a.map": `height 3\nwidth 8\nmap\n${"........\n".repeat(3)}`,
    "a.scen": `version 1\n${paths.map((cells) => `0 a.map 8 3 ${ends(cells)} 0\n`).join("")}`,
    "a.plan": JSON.stringify({ paths }),
  };
}

test("view: a blunder in the middle of a long game is placed at the default limits", async (t) => {
  const lost = blundered(499, "--seed=2");
  const page = await view(t, ["town", "view", "t.game", "--plan", "t.plan"]);
  await keys(page, "l");
  const loss = /^Move 500 loses (?:at least )?([\d,]+) points/;
  await sees(page, { message: loss, verdict: /in 1 move\./ });
  // To prove the last points, a short search would have to find the optimum again.
  const proved = Number((await page.innerText("#message")).match(loss)[1].replaceAll(",", ""));
  assert.ok(0.95 * lost <= proved && proved <= lost, `${proved} of ${lost}`);
});

onBothPages(
  "a blunder is placed, a hurried review blames no other move, and a weak plan gets no tick",
  async (page) => {
    await give(page, {
      "t.game": "1 4\n0 1\n44..\n2\n1 4\n",
      "t.plan": "PUT 1 4\nBOMBER 1 1\nPUT 1 3\nEND\n",
    });
    await sees(page, { message: /^The game ends at .* below the bound/ });
    assert.equal(await page.getAttribute("#message", "data-tone"), "plain");
    await page.locator("#seconds").evaluate((select) => select.add(new Option("0", "0", true, true)));
    await press(page, "next-loss");
    await sees(page, { message: /^No single move is proved to lose points\. Not settled/ });
    assert.equal(await page.getAttribute("#message", "data-tone"), "plain");
    await page.selectOption("#seconds", "60");
    await press(page, "next-loss");
    await sees(page, { message: /^Move 2 loses 1,750 points/, verdict: /in 1 move\./ });
  },
);

onBothPages("every case of a pasted file is there, and the next paste is not the last one", async (page) => {
  await paste(page, example("three-cases.maze"));
  await sees(page, { message: /has 3 cases/, title: "Pasted text, case 1" });
  await page.selectOption("#case", { index: 2 });
  await sees(page, { optimum: "no way", unsolvable: /cannot all get home: \w/ });
  await reload(page);
  await page.selectOption("#case", { index: 1 });
  await sees(page, { optimum: "2" });
  await paste(page, PASSING);
  await sees(page, { optimum: "7", title: "Pasted text" });
  assert.ok(await page.isHidden("#case"));
});

onBothPages("an optimal makespan is not passed off as an optimal sum", async (page) => {
  // The first has the longest way, and the second dawdles.
  await give(page, planned([path(0, 1, 2, 3, 4), path(20, 20, 20, 20, 21)]));
  await sees(page, { "makespan-bound": "", costs: "8", "costs-bound": "at least 5" });
  await page.selectOption("#seconds", "60");
  await press(page, "solve");
  await sees(page, { message: "Makespan 4: no plan has less.", "makespan-bound": "optimal" });
  await sees(page, { costs: "5", "costs-bound": "optimal" });

  await give(page, hall("hall", 80, 5));
  await press(page, "solve");
  await sees(page, { "makespan-bound": "optimal", "costs-bound": /^at least [\d,]+$/ });
});

onBothPages(
  "a memory limit is not called a time limit",
  async (page) => {
    const line = (x) => `0 wide.map 400 400 ${x} 0 ${399 - x} 399 0\n`;
    await give(page, {
      "wide.map": `height 400\nwidth 400\nmap\n${`${".".repeat(400)}\n`.repeat(400)}`,
      "wide.scen": `version 1\n${Array.from({ length: 400 }, (_, x) => line(x)).join("")}`,
    });
    await page.selectOption("#seconds", "60");
    await press(page, "solve");
    await sees(page, { message: /before the solver's memory ran out/, "agent-count": "of 400" });
  },
  {
    served: ["--memory-limit=1MiB"],
    prepare: () => Object.defineProperty(navigator, "deviceMemory", { value: 1 / 128 }),
  },
);

onBothPages("a map and a scenario pair up in either order, and never with the crowd before", async (page) => {
  const [one, two] = [hall("one", 30), hall("two", 35)];
  const only = (files, name) => ({ [name]: files[name] });
  await give(page, only(one, "one.map"));
  await sees(page, { message: /now open its scenario/ });
  await give(page, only(one, "one.scen"));
  await sees(page, { title: "one.scen", "agent-count": "of 30" });

  await give(page, only(two, "two.map"));
  await sees(page, { message: /now open its scenario/, title: "one.scen" });
  await give(page, { "chain.game": CHAIN });
  await sees(page, { title: "chain.game" });

  await give(page, one);
  await give(page, only(two, "two.scen"));
  await sees(page, { message: /now open its map/, title: "one.scen" });
  await give(page, only(two, "two.map"));
  await sees(page, { title: "two.scen", "agent-count": "of 35" });
  await give(page, { "more.scen": hall("two", 50)["two.scen"] });
  await sees(page, { title: "more.scen", "agent-count": "of 50" });

  await give(page, only(one, "one.map"));
  await give(page, {
    "bad.plan": JSON.stringify({
      paths: [0, 1, 2].map((x) => [
        [0, x],
        [0, 0],
      ]),
    }),
  });
  await sees(page, { message: /^Illegal plan: step 1.* first 3 of 50 agents/, "agent-count": "of 3" });
});

onBothPages("the map of hold-ups has an agent that gives way, and not one that idles", async (page) => {
  // The first lets the second cross, and the third dawdles beside its goal.
  await give(
    page,
    planned([path(10, 10, 11, 12, 12, 12), path(1, 11, 21, 21, 21, 21), path(15, 15, 15, 15, 15, 16)]),
  );
  await keys(page, "h");
  await idle(page);
  assert.ok(await painted(page, "backdrop", [1, 0], "#ffe08a"));
  assert.ok(!(await painted(page, "actors", [1, 0], "#ffb627")), "the agent hides the map");
  await page.mouse.move(...(await spot(page, 1, 0)));
  await sees(page, { where: "[1, 0] · held up for 1 step", "most-waits": "1 step" });
  await page.mouse.move(...(await spot(page, 1, 5)));
  await sees(page, { where: "[1, 5]" });
});
