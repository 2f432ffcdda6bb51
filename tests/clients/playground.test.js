import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { startServer } from "./server.js";

const COLUMN_COUNT = 24;
const DESKTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** An empty grid without diagonal steps, where A and B are 17 steps apart in row 9. */
const EMPTY_FRAGMENT = "#from=3,9&to=20,9&moves=4&cells=432o";

let browser, server;
before(async () => {
  server = await startServer(fileURLToPath(new URL("markup.osm", import.meta.url)), ["car"]);
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});
after(async () => {
  await browser?.close();
  server?.stop();
});

const getUrl = (fragment) => new URL(`playground${fragment}`, server.url).href;

/**
 * Defines a test that runs `body` in the playground. Errors and external requests fail it.
 * The page's clock advances only by `page.clock`, so the machine's load cannot fire a timer.
 */
const testPlayground = (name, { fragment = EMPTY_FRAGMENT, ...pageOptions }, body) =>
  test(name, async (context) => {
    const page = await browser.newPage({ reducedMotion: "reduce", ...pageOptions });
    context.after(() => page.close());
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on(
      "request",
      (request) => request.url().startsWith(server.url) || errors.push(request.url()),
    );
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.goto(getUrl(fragment));
    await waitForResult(page);
    await body(page);
    assert.deepEqual(errors, []);
  });

const waitForResult = (page) => page.waitForSelector("#boards[aria-busy=false]");

/** Returns the text of one part of each board, in the order Dijkstra, A*, greedy, JPS. */
const getTexts = async (page, className) => {
  await waitForResult(page);
  return page.locator(`.board .${className}`).allTextContents();
};
const getSettledCounts = async (page) =>
  (await getTexts(page, "statistics")).map((text) => parseInt(text));
const getCosts = async (page) =>
  (await getTexts(page, "statistics")).map((text) => Number(text.split("cost")[1]));
const getFragment = (page) => page.evaluate(() => location.hash);
const getWallCount = async (page) =>
  (await page.getAttribute("#astar .wall", "d")).split("M").length - 1;
const getBoardBoxes = (page) =>
  page.$$eval(".surface", (boards) =>
    boards.map((board) => board.getBoundingClientRect().toJSON()),
  );
const repeatForBoards = (value) => Array(4).fill(value);

const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
const selectBrush = (page, name) => page.locator("#brush").getByText(name).click();

/** Returns the viewport position of a cell's centre on the A* board. */
const getCellPoint = async (page, column, row) => {
  const { x, y, width } = await page.locator("#astar .surface").boundingBox();
  const cellSize = width / COLUMN_COUNT;
  return { x: x + (column + 0.5) * cellSize, y: y + (row + 0.5) * cellSize };
};
const dragMouse = async (page, fromCell, toCell) => {
  const [from, to] = [await getCellPoint(page, ...fromCell), await getCellPoint(page, ...toCell)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
};

/** Returns a touch screen. `press` and `move` take the positions of all fingers that are down. */
const createTouchScreen = async (page) => {
  const session = await page.context().newCDPSession(page);
  const dispatchTouch = (type, points) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: points.map((point, id) => ({ ...point, id })),
    });
  return {
    press: (...points) => dispatchTouch("touchStart", points),
    move: (...points) => dispatchTouch("touchMove", points),
    release: () => dispatchTouch("touchEnd", []),
  };
};

/** Advances the page's clock past each retry delay until `selector` is visible. */
const advanceClockUntil = async (page, selector) => {
  while (!(await page.isVisible(selector))) await page.clock.runFor(100);
};

for (const [deviceName, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  testPlayground(
    `on a ${deviceName}, the legend and four boards are visible, and captions move nothing`,
    { ...device, fragment: "" },
    async (page) => {
      const { width, height } = device.viewport;
      const boxes = await getBoardBoxes(page);
      const legendBox = await page.$eval("#legend", (list) =>
        list.getBoundingClientRect().toJSON(),
      );
      assert.equal(boxes.length, 4);
      for (const { left, top, right, bottom } of [...boxes, legendBox]) {
        assert.ok(left >= 0 && top >= 0 && right <= width && bottom <= height);
      }
      assert.match(await page.innerText("#legend"), /Settled: a cell that the search has examined/);

      // Each row has a mud cell and a wall, so the boards report no path or cannot run.
      await page.goto(getUrl(EMPTY_FRAGMENT.replace("432o", "10omw12o".repeat(18))));
      await page.getByText("Cannot run").waitFor();
      assert.deepEqual(await getBoardBoxes(page), boxes);
      await page.$eval(".statistics", (span) => (span.textContent = "long text ".repeat(30)));
      assert.deepEqual(await getBoardBoxes(page), boxes);
    },
  );
}

testPlayground(
  "the first result is replayed, with pause and speed, and a longer path is marked",
  { ...DESKTOP, fragment: "", reducedMotion: "no-preference" },
  async (page) => {
    const countStepsInHalfSecond = async () => {
      const [startCount] = await getSettledCounts(page);
      await page.clock.runFor(500);
      return (await getSettledCounts(page))[0] - startCount;
    };
    assert.deepEqual(await getTexts(page, "verdict"), repeatForBoards("Searching…"));
    const normalStepCount = await countStepsInHalfSecond();
    await clickButton(page, "Pause");
    assert.equal(await countStepsInHalfSecond(), 0);
    await page.getByLabel("Replay speed").selectOption("Slow");
    await clickButton(page, "Resume");
    const slowStepCount = await countStepsInHalfSecond();
    assert.ok(slowStepCount > 0 && slowStepCount < normalStepCount / 5);

    await page.getByLabel("Replay speed").selectOption("Fast");
    await page.clock.fastForward(2000);
    const [dijkstra, astar, , jps] = await getSettledCounts(page);
    assert.ok(dijkstra > astar && astar > jps);
    assert.match(
      (await getTexts(page, "verdict")).join(),
      /^Best path,Best path,\d+% longer path,Best path$/,
    );

    await clickButton(page, "Replay");
    await page.getByLabel("Replay position").fill("3");
    assert.deepEqual(await getSettledCounts(page), repeatForBoards(3));
  },
);

testPlayground("the mouse drags an endpoint, draws, erases and undoes", DESKTOP, async (page) => {
  await dragMouse(page, [20, 9], [18, 9]);
  assert.deepEqual(await getCosts(page), repeatForBoards(15));
  await dragMouse(page, [12, 0], [12, 17]);
  assert.deepEqual(await getTexts(page, "verdict"), repeatForBoards("No path"));
  assert.deepEqual(await getTexts(page, "notice"), repeatForBoards("Walls separate A from B."));
  await selectBrush(page, "Erase");
  await dragMouse(page, [12, 11], [12, 12]);
  assert.deepEqual(await getCosts(page), repeatForBoards(19));

  await clickButton(page, "Clear");
  assert.equal(await getWallCount(page), 0);
  for (const expectedWallCount of [16, 18, 0]) {
    await clickButton(page, "Undo");
    assert.equal(await getWallCount(page), expectedWallCount);
  }
  await clickButton(page, "Redo");
  assert.equal(await getWallCount(page), 18);
});

testPlayground(
  "with mud, the JPS board stays and says why it cannot run",
  DESKTOP,
  async (page) => {
    await selectBrush(page, "Mud");
    await dragMouse(page, [12, 9], [13, 9]);
    assert.deepEqual(await getTexts(page, "verdict"), [
      "Best path",
      "Best path",
      "32% costlier path",
      "Cannot run",
    ]);
    assert.match(await page.innerText("#jps .notice"), /Needs equal cell costs/);
    await clickButton(page, "Remove mud");
    assert.deepEqual(await getCosts(page), repeatForBoards(17));
  },
);

testPlayground("the keyboard draws, moves an endpoint and undoes", DESKTOP, async (page) => {
  await page.focus("#jps .surface");
  for (const key of [" ", "ArrowRight", "b"]) await page.keyboard.press(key);
  assert.deepEqual(await getCosts(page), repeatForBoards(4));
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  assert.equal(await getFragment(page), EMPTY_FRAGMENT);
});

testPlayground("the URL restores a scene, unless it is invalid", DESKTOP, async (page) => {
  await dragMouse(page, [12, 9], [13, 9]);
  await page.getByLabel("Allow diagonal steps").check();
  const fragment = "#from=3,9&to=20,9&moves=8&cells=228o2w202o";
  assert.equal(await getFragment(page), fragment);
  const costs = await getCosts(page);
  await page.reload();
  assert.deepEqual(await getCosts(page), costs);

  for (const [validText, invalidText] of [
    ["from=3,9", "from=24,9"],
    ["from=3,9", "from=12,9"],
    ["moves=8", "moves=5"],
    ["202o", "201o"],
    ["202o", "99999999999o"],
    ["2w", "2%"],
  ]) {
    await page.goto(getUrl(fragment.replace(validText, invalidText)));
    await page.waitForURL(getUrl(fragment));
  }
  await page.goto("about:blank");
  await page.goto(getUrl("#invalid"));
  assert.match((await getTexts(page, "verdict"))[2], /longer path/);
});

testPlayground("a finger drags an endpoint, and draws in three ways", PHONE, async (page) => {
  const screen = await createTouchScreen(page);
  // The press is 20 px to the left of B's centre.
  const [goal, newGoal] = [await getCellPoint(page, 20, 9), await getCellPoint(page, 20, 3)];
  await screen.press({ ...goal, x: goal.x - 20 });
  await screen.move({ ...newGoal, x: newGoal.x - 20 });
  await screen.release();
  await page.waitForURL(getUrl(EMPTY_FRAGMENT.replace("to=20,9", "to=20,3")));

  await screen.press(await getCellPoint(page, 8, 0));
  await screen.release();
  await page.waitForURL(/cells=8ow423o$/);

  await screen.press(await getCellPoint(page, 9, 0));
  await screen.move(await getCellPoint(page, 14, 0));
  await screen.release();
  await page.waitForURL(/cells=8o7w417o$/);

  await screen.press(await getCellPoint(page, 12, 17));
  await page.clock.runFor(400);
  await screen.move(await getCellPoint(page, 12, 1));
  await screen.release();
  await page.locator("#astar").getByText("No path").waitFor();
  assert.equal(await page.evaluate(() => scrollY), 0);
});

testPlayground("two fingers draw nothing, and a vertical swipe scrolls", PHONE, async (page) => {
  const screen = await createTouchScreen(page);
  const [first, second] = [await getCellPoint(page, 12, 2), await getCellPoint(page, 12, 15)];
  await screen.press(await getCellPoint(page, 7, 2));
  await screen.move(first);
  await page.waitForSelector("#astar .wall[d^=M]");
  await screen.press(first, second);
  await screen.move({ ...first, x: first.x + 30 }, { ...second, x: second.x + 30 });
  await screen.release();
  assert.equal(await getWallCount(page), 0);

  await screen.press(second);
  for (const row of [13, 9, 2]) await screen.move(await getCellPoint(page, 13, row));
  await screen.release();
  await page.waitForFunction(() => scrollY > 0);
  await page.clock.runFor(400);
  assert.equal(await getWallCount(page), 0);
  assert.ok(await page.isDisabled("#undo"));
});

testPlayground("a failed request is reported plainly and retried", PHONE, async (page) => {
  const boxes = await getBoardBoxes(page);
  await page.route("**/grid", (route) => route.abort());
  const { x, y } = await getCellPoint(page, 12, 9);
  await page.touchscreen.tap(x, y);
  await advanceClockUntil(page, "#failure");
  assert.match(await page.innerText("#failure"), /server cannot be reached/);
  assert.deepEqual(await getTexts(page, "verdict"), repeatForBoards("No result"));
  assert.deepEqual(await getBoardBoxes(page), boxes);

  await page.route("**/grid", (route) => route.fulfill({ status: 502, body: "<h1>Error</h1>" }));
  await clickButton(page, "Retry now");
  await advanceClockUntil(page, "#failure");
  assert.match(await page.innerText("#failure"), /server is not available/);

  await page.unrouteAll();
  await page.clock.runFor(5000);
  await page.waitForSelector("#failure", { state: "hidden" });
  assert.deepEqual(await getCosts(page), repeatForBoards(19));
});

testPlayground("a hung request blocks no edit, times out and is retried", DESKTOP, async (page) => {
  /** If defined, it is called for the next request, which gets no response. */
  let onHungRequest;
  await page.route("**/grid", (route) => (onHungRequest ? onHungRequest() : route.continue()));
  const drawWithHungRequest = async (cell) => {
    const hungRequest = new Promise((resolve) => (onHungRequest = resolve));
    await dragMouse(page, cell, cell);
    await hungRequest;
    onHungRequest = undefined;
  };

  await drawWithHungRequest([12, 9]);
  await page.getByText("Waiting for the server").waitFor();
  await clickButton(page, "Undo");
  assert.deepEqual(await getCosts(page), repeatForBoards(17));

  await drawWithHungRequest([12, 9]);
  await page.clock.runFor(15_000);
  await page.getByText("The server did not answer").waitFor();
  await page.clock.runFor(5000);
  await page.waitForSelector("#failure", { state: "hidden" });
  assert.deepEqual(await getCosts(page), repeatForBoards(19));
});
