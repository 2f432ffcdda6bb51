// The map page: the base map, search, stops and links.

import assert from "node:assert/strict";

import { DESKTOP, ENDS, formatEnds, MARKUP_NAME, PHONE, setUpPageTests, VIEW } from "./map-page.js";

const testPage = setUpPageTests();

testPage(
  "the page opens on the roads, not the ferry",
  { fragment: "", isFirstLoad: true },
  async (map, page) => {
    assert.ok((await map.getZoom()) > 13);
    assert.ok((await map.isVisible([-5, 0])) && (await map.isVisible([5, 0])));
    assert.ok((await map.getDrawnTexts()).includes("Żebbuġ"));
    const origins = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => new URL(name).origin),
    );
    assert.deepEqual([...new Set(origins)], [new URL(page.url()).origin]);
  },
);

testPage(
  "the sea, the land and the roads are drawn, with street names and the attribution",
  { fragment: "view=10.5,0.4975,15", devices: [DESKTOP] },
  async (map, page) => {
    assert.equal(await map.getColour([0, -7]), "#b9dbee");
    assert.equal(await map.getColour([0, -1.5]), "#f1efe9");
    assert.equal(await map.getColour([-3, -0.5]), "#ffffff");
    assert.ok((await map.getDrawnTexts()).includes("Long Way"));
    assert.match(await page.innerText("footer"), /© OpenStreetMap contributors/);
  },
);

testPage(
  "search finds places, streets and coordinates",
  { fragment: "view=11,1,12" },
  async (map, page) => {
    const [from, to] = ["From A", "To B"].map((name) => page.getByRole("combobox", { name }));
    await from.fill("ZEBB");
    await map.press(page.getByRole("option", { name: "Żebbuġ Town" }));
    await to.fill("east str");
    await to.press("Enter");
    await map.waitForText("Continue onto East Street");
    assert.ok((await map.isVisible([-5, 0])) && (await map.isVisible([4.5, 0])));

    await to.fill("0.497, 10.5");
    await to.press("Enter");
    await map.waitForText("Turn right onto Long Way");
    assert.deepEqual((await map.getStops())[1], [0, -3]);

    await to.fill("qqq");
    await map.waitForText("No place or street", "#planner");
    await page.reload();
    await map.waitForIdle();
    assert.equal(await from.inputValue(), "Żebbuġ");
  },
);

testPage("two taps list the steps, with markup as text", { fragment: VIEW }, async (map, page) => {
  await map.tap([-5, 0]);
  await map.waitForText("set the destination", "main");
  await map.tap([5, 0]);
  await map.waitForText("1.1 km");
  assert.deepEqual(await page.locator(".steps span").allInnerTexts(), [
    "Head east on West Street",
    `Continue onto ${MARKUP_NAME}`,
    "Continue onto East Street",
    "Arrive",
  ]);
  assert.equal(await page.locator("#sheet img").count(), 0);
});

testPage(
  "a stop can be added, survives a reload, and can be removed",
  { fragment: `${VIEW}&${ENDS}` },
  async (map, page) => {
    await map.pressButton("Add a stop");
    await map.tap([0, -3]);
    await map.waitForText("1.8 km");
    await map.waitForIdle();
    await page.reload();
    await map.waitForText("1.8 km");
    assert.deepEqual((await map.getStops()).flat(), [-5, 0, 0, -3, 5, 0]);
    await map.pressButton("Remove B");
    await map.pressButton("Reverse the stops");
    await map.waitForText("Head west on East Street");
    assert.deepEqual((await map.getStops()).flat(), [5, 0, -5, 0]);
  },
);

testPage(
  "a link from a larger screen shows all its stops",
  {
    fragment: `view=10.5,0.5,15.7&${formatEnds([-5, 0], [0, -3], [5, 0])}`,
    devices: [PHONE],
    isFirstLoad: true,
  },
  async (map) => {
    await map.waitForText("1.8 km");
    for (const stop of await map.getStops()) assert.ok(await map.isVisible(stop));
  },
);

testPage(
  "a link from a screen of the same size keeps its view",
  { fragment: `view=10.5,0.5,17&size=900,800&${ENDS}`, devices: [DESKTOP] },
  async (map) => assert.equal(await map.getZoom(), 17),
);

testPage(
  "the tools, their hint and the playground's link need no scrolling",
  { fragment: `${VIEW}&${ENDS}`, isFirstLoad: true },
  async (map, page) => {
    await map.waitForText("1.1 km");
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.id), "map");
    await map.press("#close");
    for (const selector of ["#close", "#draw", "#hint", "a[href=playground]", ".totals"]) {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      const viewport = page.viewportSize();
      assert.ok(y >= 0 && x + width <= viewport.width && y + height <= viewport.height, selector);
    }
  },
);
