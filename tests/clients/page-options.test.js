// The map page: profiles, options, rules, the forms of a result, and GPX.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { DESKTOP, ENDS, MARKUP_NAME, setUpPageTests, VIEW } from "./map-page.js";

/** Writes an SRTM tile that rises eastwards by 4 m per cell, and is 100 m high at x = 0. */
function writeSlope(directory) {
  const size = 1201;
  const row = Buffer.alloc(2 * size);
  for (let column = 0; column < size; column++) {
    row.writeInt16BE(Math.max(0, 100 + 4 * (column - 600)), 2 * column);
  }
  writeFileSync(join(directory, "N00E010.hgt"), Buffer.concat(Array(size).fill(row)));
}

const elevationDirectory = mkdtempSync(join(tmpdir(), "wayline-"));
writeSlope(elevationDirectory);
after(() => rmSync(elevationDirectory, { recursive: true }));

const testPage = setUpPageTests({ buildArgs: ["--elevation", elevationDirectory] });
const WITH_ROUTE = { fragment: `${VIEW}&${ENDS}` };

testPage("the profile and the vehicle's size change the route", WITH_ROUTE, async (map, page) => {
  await map.waitForText("1.1 km", ".totals");
  await page.getByLabel("Profile").selectOption("Truck");
  await map.waitForText("1.8 km", ".totals");
  await map.pressButton("Options");
  await page.getByLabel("Height").pressSequentially("2.5");
  await map.waitForText("1.1 km", ".totals");
  assert.equal(await map.getParameter("height"), "2.5");
  await page.goBack();
  await map.waitForText("1.8 km", ".totals");
  assert.equal(await page.getByLabel("Height").inputValue(), "");
  assert.equal(await map.getParameter("profile"), "truck");
});

testPage("the departure time and the language apply", WITH_ROUTE, async (map, page) => {
  await map.pressButton("Options");
  await page.getByLabel("Depart at").fill("2027-03-02T08:00");
  await map.waitForText(/Leave at 08:00, arrive at 08:0\d/);
  await map.waitForText("1.8 km", ".totals");
  await page.getByLabel("Language").selectOption("Deutsch");
  await map.waitForText(/rechts/, ".steps");
  await map.pressButton("Remove: 2027-03-02 08:00");
  await map.waitForText("1.1 km", ".totals");
});

testPage("rules reroute, and their errors keep the last route", WITH_ROUTE, async (map, page) => {
  const editor = page.getByLabel("Rules, in TOML");
  const formatRules = (surface) =>
    `base = "car"\n[[rules]]\nwhen = { surface = ${surface} }\ncost_factor = 9\n`;
  await map.waitForIdle();
  await map.press("#toggle-rules");
  await editor.fill((await editor.inputValue()).replace("cost_factor = 1", "cost_factor = 5"));
  await map.waitForText("No road matches rule 1", "#rules");
  await editor.fill(formatRules('"sett"'));
  await map.waitForText("1.8 km", ".totals");
  await editor.fill(formatRules("sett"));
  await map.waitForText(/line 3/i, "#rules");
  await map.waitForText("1.8 km", ".totals");
  assert.equal(await page.innerText("#error"), "");
  await page.goBack();
  await map.waitForText("1.1 km", ".totals");
  assert.equal(await map.getParameter("rules"), null);
});

testPage(
  "rules are checked without stops, and follow the map's mode",
  { fragment: `rules=${encodeURIComponent('base = "car"\nmax_sped = 3')}`, devices: [DESKTOP] },
  async (map) => {
    await map.waitForText(/max_speed/, "#rules-messages");
    await map.pressButton("Foot");
    assert.match(await map.getParameter("rules"), /^base = "foot"/);
  },
);

testPage("the route is coloured by surface or speed limit", WITH_ROUTE, async (map, page) => {
  await map.pressButton("Surface");
  await map.waitForText("Cobbles");
  assert.match(
    await page.innerText(".legend"),
    /Paved 22\d m\s+Cobbles 66\d m\s+Not mapped 22\d m/,
  );
  assert.equal(await map.getColour([0, 0]), "#b5359c");
  await map.pressButton("Speed limit");
  await map.waitForText("≤ 30 km/h");
  assert.equal(await map.getColour([0, 0]), "#0e9aa7");
});

testPage("the elevation chart and the map mark the same point", WITH_ROUTE, async (map) => {
  await map.waitForText(/↑ 4\d m ↓ 0 m/);
  await map.press(".plot");
  await map.waitForText(/55\d m · elevation 100 m/);
  assert.equal(await map.getColour([0, 0]), "#1c2430");
  await map.tap([2.5, 0]);
  await map.waitForText(/8\d\d m · elevation 11\d m/);
});

testPage(
  "the GPX file has the track, its elevations, and names as text",
  { fragment: `${VIEW}&${ENDS}&name0=${encodeURIComponent(MARKUP_NAME)}` },
  async (map, page) => {
    const download = page.waitForEvent("download");
    await map.pressButton("Download GPX");
    const parseGpx = (text) => {
      const gpx = new DOMParser().parseFromString(text, "application/xml");
      const select = (selector) => [...gpx.querySelectorAll(selector)];
      return {
        names: select("wpt name").map((name) => name.textContent),
        longitudes: select("trkpt:has(ele)").map((point) => Number(point.getAttribute("lon"))),
      };
    };
    const text = readFileSync(await (await download).path(), "utf8");
    assert.deepEqual(await page.evaluate(parseGpx, text), {
      names: [MARKUP_NAME, "East Street"],
      longitudes: [10.495, 10.497, 10.503, 10.505],
    });
  },
);

testPage("one tap shows an isochrone", { fragment: VIEW }, async (map) => {
  await map.press("#reach");
  await map.tap([-5, 0]);
  await map.waitForText("Within 10 min");
  await map.pressButton("3 min");
  await map.waitForText("Within 2 min");
  assert.equal(await map.getParameter("reach"), "3");
});

testPage(
  "explore explains its cards, and keeps one that cannot run",
  { fragment: `${VIEW}&${ENDS}&explore=astar` },
  async (map, page) => {
    await map.waitForText("A search settles");
    await map.waitForText("Settled from the start");
    const cards = await page.locator(".trials button").allInnerTexts();
    const cardPattern = /\d+ settled in [\d.]+ ms\s+\d+ min, [\d.]+ km/;
    assert.equal(cards.filter((card) => cardPattern.test(card)).length, 6);
    await map.pressButton(/^Hierarchy/);
    assert.equal(await map.getParameter("explore"), "ch");

    await map.press("#close");
    await map.tap([0, -0.05]);
    await map.waitForText("Cannot run", ".absent");
    assert.match(await page.innerText(".absent"), /^Hierarchy/);
    assert.equal(await page.locator(".trials > *").count(), 7);
  },
);
