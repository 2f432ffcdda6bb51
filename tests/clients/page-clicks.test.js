// The map page: clicks, drags and undo.

import assert from "node:assert/strict";

import { DESKTOP, ENDS, formatEnds, MARKUP_NAME, PHONE, setUpPageTests, VIEW } from "./map-page.js";

const testPage = setUpPageTests();
const WITH_ROUTE = { fragment: `${VIEW}&${ENDS}` };

/** Returns the ids of the ways in the first closure. */
async function getClosedWays(map) {
  await map.waitForText("closed", "#changes");
  const [way, , , ...otherWays] = (await map.getParameter("close")).split("/")[0].split(",");
  return [way, ...otherWays].map(Number);
}

testPage("a tap on the route closes its road, not a nearer one", WITH_ROUTE, async (map, page) => {
  await map.press("#close");
  await map.tap([0, 0.1]);
  assert.deepEqual(await getClosedWays(map), [2]);
  await page.reload();
  await map.waitForText("1.8 km", ".totals");
  assert.equal(await page.innerText("#changes"), `${MARKUP_NAME} closed`);
  await map.press("#changes button");
  await map.waitForText("1.1 km", ".totals");
});

testPage(
  "both carriageways are closed, and a road far from the tap is not",
  { fragment: VIEW },
  async (map) => {
    await map.press("#close");
    await map.tap([0, -1.5]);
    await map.waitForText("There is no road there", "main");
    await map.tap([0, 2.95]);
    assert.deepEqual(await getClosedWays(map), [5, 6]);
    await map.tap([0, 3]);
    assert.equal(await map.getParameter("close"), null);
  },
);

testPage(
  "a tap on an alternative selects it",
  { fragment: `${VIEW}&${formatEnds([-3, -1.4], [3, -1.4])}` },
  async (map, page) => {
    await map.tap([0, 0]);
    assert.equal(await map.getParameter("route"), "1");
    assert.deepEqual((await map.getStops())[1], [3, -1]);
    await map.waitForText(MARKUP_NAME, ".steps");
    await map.press(page.locator(".routes button").first());
    assert.equal(await map.getParameter("route"), null);
  },
);

testPage("a double tap zooms in, and moves no stop", WITH_ROUTE, async (map) => {
  await map.tap([0, 1.5], 2);
  assert.equal(await map.getZoom(), 15.3);
  assert.deepEqual((await map.getStops()).flat(), [-5, 0, 5, 0]);
});

testPage(
  "switching the map while panned away keeps the stops",
  { fragment: `view=20,20,14&size=300,300&${ENDS}` },
  async (map, page) => {
    const carTotals = await page.innerText("h2");
    await map.pressButton("Foot");
    assert.equal(await map.getParameter("map"), "foot");
    assert.deepEqual((await map.getStops()).flat(), [-5, 0, 5, 0]);
    assert.notEqual(await page.innerText("h2"), carTotals);
  },
);

testPage("Back undoes a whole drag, and ignores a pan", WITH_ROUTE, async (map, page) => {
  await map.drag([5, 0], [4, -1], [2, -2], [0, -3]);
  await map.waitForText("Turn right onto Long Way", ".steps");
  await map.drag([0, 2], [1, 2]);
  await map.pressButton("Clear");
  assert.deepEqual(await map.getStops(), []);
  await page.goBack();
  await map.waitForText("Turn right onto Long Way", ".steps");
  await map.pressButton("Undo");
  await map.waitForText("Continue onto East Street");
  assert.deepEqual((await map.getStops()).flat(), [-5, 0, 5, 0]);
  assert.ok(await page.isDisabled("#undo"));
});

testPage("dragging the route adds a stop", { ...WITH_ROUTE, devices: [DESKTOP] }, async (map) => {
  await map.drag([0, 0], [0, -1], [0, -3]);
  await map.waitForText("1.8 km", ".totals");
  assert.deepEqual((await map.getStops()).flat(), [-5, 0, 0, -3, 5, 0]);
});

testPage(
  "a stop at sea shows its gap, and one too far out an error",
  { fragment: `view=10.5,0.46,10.5&${formatEnds([-5, 0], [5, 0])}&size=300,300` },
  async (map, page) => {
    await map.tap([0, -44]);
    await map.waitForText(/Point B is 4\.\d km from the road/);
    await map.tap([0, -80]);
    await map.waitForText(/Point B is [\d.]+ km from any road\. Move it/);
    assert.doesNotMatch(await page.innerText("#sheet"), /snap|coordinate/);
  },
);

testPage(
  "the errors that a closure causes speak of the page",
  {
    fragment: `${VIEW}&${formatEnds([-5, 0], [0, -3])}&close=4,10.502,0.497/car/`,
    devices: [DESKTOP],
  },
  async (map, page) => {
    await map.waitForText("Point B is on a road that is closed");
    await page.goto(`${page.url()}&close=7,10.494,0.502,2/car/`.replace(/ends=[^&]*/, ENDS));
    await map.waitForText("There is no route from point A to point B.");
  },
);

testPage("a drawn area is avoided, and rejects a stop inside it", WITH_ROUTE, async (map) => {
  await map.press("#draw");
  await map.tap([-1.5, 1.5]);
  await map.tap([1.5, 1.5]);
  await map.tap([0, -1.5]);
  await (map.isTouch ? map.pressButton("Done") : map.tap([-1.5, 1.5], 2));
  await map.waitForText("1.8 km", ".totals");
  await map.tap([0, 0]);
  await map.waitForText("Point B is inside an avoided area");
});

testPage(
  "the mouse and the keyboard pan and zoom, except in a text field",
  { fragment: "view=10.5,0.5,15", devices: [DESKTOP] },
  async (map, page) => {
    await map.drag([2, 2], [0, 2]);
    assert.match(await map.getParameter("view"), /^10\.50(2|19)/);
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("-");
    assert.match(await map.getParameter("view"), /^10\.499\d+,[\d.]+,14$/);
    await page.mouse.wheel(0, -250);
    await page.waitForURL(/,15&/);
    await page.getByRole("combobox", { name: "From A" }).press("-");
    assert.equal(await map.getZoom(), 15);
  },
);

testPage(
  "a pinch zooms, and sets no stop",
  { fragment: VIEW, devices: [PHONE] },
  async (map, page) => {
    const [x, y] = await map.toPixel([0, 0]);
    const getPath = (side) => [50, 100].map((offset) => [x + side * offset, y]);
    await map.touchAlong(getPath(-1), getPath(1));
    await page.waitForURL(/,15\.3&/);
    assert.deepEqual(await map.getStops(), []);
  },
);

testPage(
  "a slow double click leaves the destination",
  { ...WITH_ROUTE, devices: [DESKTOP] },
  async (map, page) => {
    const expected = await map.getParameter("ends");
    const hasEnds = ([ends, isEqual]) => location.hash.includes(`ends=${ends}`) === isEqual;
    await map.tap([2, -3]);
    await page.waitForFunction(hasEnds, [expected, false]);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.waitForFunction(hasEnds, [expected, true]);
  },
);
