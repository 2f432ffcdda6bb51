// The map page on a map that has its own rules.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

import { DESKTOP, ENDS, setUpPageTests, VIEW } from "./map-page.js";

const testPage = setUpPageTests({
  serveArgs: ["--add-profile", fileURLToPath(new URL("slow.toml", import.meta.url))],
});

testPage(
  "the editor starts with the map's rules",
  { fragment: `map=slow&${VIEW}&${ENDS}`, devices: [DESKTOP] },
  async (map, page) => {
    await map.waitForText(/^3\d min/, ".totals");
    await map.press("#toggle-rules");
    const text = await page.inputValue("#rules-text");
    assert.match(text, /^speed_kmh = 2$/m);
    await page.fill("#rules-text", text.replace("speed_kmh = 2", "speed_kmh = 1"));
    await map.waitForText(/^1 h/, ".totals");
  },
);
