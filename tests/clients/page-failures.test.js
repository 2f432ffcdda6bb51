// The map page with a failing or hung server.

import assert from "node:assert/strict";

import { DESKTOP, ENDS, PHONE, setUpPageTests, VIEW } from "./map-page.js";

const testPage = setUpPageTests();
const ROUTE_URL = "**/route/v1/*";

const failAsProxy = (route) => route.fulfill({ status: 502, body: "<html>Bad Gateway</html>" });
const disconnect = (route) => route.abort();
/** Never answers, and tells the page that the request has arrived. */
const hang = (route) =>
  route
    .request()
    .frame()
    .evaluate(() => (window.hasHungRequest = true));

/** Returns test options for a route, with `handler` for the first `times` requests to `url`. */
const intercept = (url, handler, { times, ...options } = {}) => ({
  fragment: `${VIEW}&${ENDS}`,
  devices: [DESKTOP],
  ...options,
  prepare: async (page) => {
    await page.clock.install();
    await page.route(url, handler, { times });
  },
});

testPage(
  "a brief failure is retried without a message",
  intercept(ROUTE_URL, failAsProxy, { times: 1 }),
  async (map, page) => {
    await map.waitForText("1.1 km");
    assert.equal(await page.innerText("#error"), "");
  },
);

testPage(
  "a lasting failure is explained, and can be retried",
  intercept(ROUTE_URL, disconnect, { devices: [DESKTOP, PHONE] }),
  async (map, page) => {
    await map.waitForText("The server cannot be reached.");
    await page.unroute(ROUTE_URL);
    await map.pressButton("Try again");
    await map.waitForText("1.1 km");
    assert.equal(await page.innerText("#error"), "");
  },
);

testPage(
  "a hung request does not block the next one",
  intercept(ROUTE_URL, hang, { times: 1 }),
  async (map, page) => {
    await page.waitForFunction(() => window.hasHungRequest);
    await map.pressButton("Reverse the stops");
    await map.waitForText("Head west on East Street");
  },
);

testPage(
  "a request that hangs during a drag does not block the last one",
  { fragment: `${VIEW}&${ENDS}` },
  async (map, page) => {
    await map.waitForIdle();
    await page.route(ROUTE_URL, (route) => {
      const [, [, lat]] = route.request().postDataJSON().coordinates;
      return lat < 0.498 ? route.continue() : undefined;
    });
    await map.drag([5, 0], [4, -1], [0, -3]);
    await map.waitForText("Turn right onto Long Way", ".steps");
  },
);

testPage(
  "a hung request times out",
  intercept(ROUTE_URL, hang, { isFirstLoad: true }),
  async (map, page) => {
    await page.waitForFunction(() => window.hasHungRequest);
    await page.clock.fastForward(60_000);
    await map.waitForText("The server did not answer");
  },
);

testPage(
  "the page starts once the list of maps loads",
  intercept("**/maps", failAsProxy, { isFirstLoad: true }),
  async (map, page) => {
    await map.waitForText("The server is not available at the moment");
    await page.unroute("**/maps");
    await map.pressButton("Try again");
    await map.waitForText("1.1 km");
  },
);

testPage(
  "failed tiles are reported, and loaded later",
  intercept("**/roads/**", disconnect, { isFirstLoad: true }),
  async (map, page) => {
    await map.waitForText("Part of the map did not load", "main");
    await page.unroute("**/roads/**");
    await map.waitForIdle();
    await page.clock.fastForward(60_000);
    await page.locator("#hint").waitFor({ state: "hidden" });
    assert.ok((await map.getDrawnTexts()).includes("Long Way"));
  },
);

testPage(
  "a failed search and a failed closure are explained",
  intercept(/\/(search|nearest)\//, failAsProxy),
  async (map, page) => {
    await map.waitForIdle();
    await map.press("#close");
    await map.tap([0, 0]);
    await page.getByRole("combobox", { name: "From A" }).fill("east");
    await map.waitForText("The server is not available", "#planner");
    await map.waitForText("The server is not available", "main");
  },
);
