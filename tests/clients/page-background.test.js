// The map page with a tile server's images as its background.

import assert from "node:assert/strict";

import { DESKTOP, ENDS, setUpPageTests, VIEW } from "./map-page.js";

const TILE_ORIGIN = "https://tiles.invalid";
const TILE_IMAGE = `<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256">
  <rect width="256" height="256" fill="teal"/></svg>`;
const ATTRIBUTION = "<b>Tiles</b> by Example";

const testPage = setUpPageTests({
  serveArgs: [
    "--background-tiles",
    `${TILE_ORIGIN}/{z}/{x}/{y}.svg`,
    "--background-attribution",
    ATTRIBUTION,
  ],
});

const requestedUrls = [];

function mockTileServer(page) {
  page.on("request", (request) => requestedUrls.push(request.url()));
  return page.route(`${TILE_ORIGIN}/**`, (route) =>
    route.fulfill({ contentType: "image/svg+xml", body: TILE_IMAGE }),
  );
}

testPage(
  "the background replaces the road tiles, and roads can still be closed",
  { fragment: `${VIEW}&${ENDS}`, devices: [DESKTOP], prepare: mockTileServer },
  async (map, page) => {
    await map.waitForIdle();
    // The tile that contains 10.5 E, 0.5 N.
    assert.ok(requestedUrls.includes(`${TILE_ORIGIN}/15/17339/16338.svg`));
    assert.ok(requestedUrls.every((url) => !url.includes("/roads/")));
    assert.ok((await page.innerText("footer")).includes(ATTRIBUTION));
    await map.press("#close");
    await map.tap([0, 3]);
    await map.waitForText("Ring Road closed");
  },
);
