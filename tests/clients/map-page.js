// Runs tests of the map page in Chromium, on the maps of `island.osm`.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { startServer } from "./server.js";

export const MARKUP_NAME = '<img src=x onerror=alert(1)></li>&amp "A/B" #1';
export const DESKTOP = { name: "mouse", options: { viewport: { width: 1280, height: 800 } } };
export const PHONE = {
  name: "touch",
  options: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};

/** Converts the fixture's units to a longitude and a latitude. */
export const toPosition = ([x, y]) => [10.5 + x / 1000, 0.5 + y / 1000];
export const formatEnds = (...points) => `ends=${points.map(toPosition).join(";")}`;
/** Shows all the roads, on a phone too. */
export const VIEW = "view=10.5,0.5,14.3";
export const ENDS = formatEnds([-5, 0], [5, 0]);

/** A page, with actions that use the device's kind of pointer and the fixture's units. */
class MapPage {
  constructor(page, device) {
    this.page = page;
    this.isTouch = device === PHONE;
  }

  waitForIdle() {
    return this.page.waitForFunction(() => document.querySelector("#map").ariaBusy === "false");
  }

  /** Waits until an element displays a string or a match of a pattern. */
  async waitForText(expected, selector = "#sheet") {
    const hasText = ([expected, selector]) => {
      const text = document.querySelector(selector)?.innerText ?? "";
      return expected.test?.(text) ?? text.includes(expected);
    };
    // This polls on every frame, whereas a locator backs off to long intervals.
    await this.page.waitForFunction(hasText, [expected, selector]).catch(async () => {
      const actual = await this.page.locator(selector).allInnerTexts();
      assert.fail(`expected ${expected} in ${selector}, which has ${JSON.stringify(actual)}`);
    });
  }

  /** Returns a parameter of the URL fragment, once the page is idle. */
  async getParameter(name) {
    await this.waitForIdle();
    return new URLSearchParams(await this.page.evaluate(() => location.hash.slice(1))).get(name);
  }

  /** Returns the stops in the fixture's units, rounded to integers. */
  async getStops() {
    const positions = (await this.getParameter("ends"))?.split(";") ?? [];
    return positions.map((position) => {
      const [lon, lat] = position.split(",");
      return [lon - 10.5, lat - 0.5].map((degrees) => Math.round(1000 * degrees) + 0);
    });
  }

  async getZoom() {
    return Number((await this.getParameter("view")).split(",")[2]);
  }

  /** Returns the viewport pixel of a point. So near the equator, the projection is linear. */
  async toPixel(point) {
    const [centreLon, centreLat, zoom] = (await this.getParameter("view")).split(",");
    const { x, y, width, height } = await this.page.locator("#map").boundingBox();
    const [[lon, lat], scale] = [toPosition(point), (512 * 2 ** zoom) / 360];
    return [x + width / 2 + (lon - centreLon) * scale, y + height / 2 - (lat - centreLat) * scale];
  }

  /** Whether a point is in view, and no control covers it. */
  async isVisible(point) {
    const isOnMap = (pixel) => document.elementFromPoint(...pixel)?.id === "map";
    return this.page.evaluate(isOnMap, await this.toPixel(point));
  }

  /** Returns the colour of the map at a point, as `#rrggbb`. */
  async getColour(point) {
    const readPixel = ([x, y]) => {
      const canvas = document.querySelector("#map");
      const { left, top } = canvas.getBoundingClientRect();
      return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
    };
    const channels = await this.page.evaluate(readPixel, await this.toPixel(point));
    return `#${Buffer.from(channels.slice(0, 3)).toString("hex")}`;
  }

  getDrawnTexts() {
    return this.page.evaluate(() => [...window.drawnTexts]);
  }

  /** Clicks or taps the element that a selector or a locator finds. */
  async press(target) {
    const locator = typeof target === "string" ? this.page.locator(target) : target;
    if (!this.isTouch) return locator.click();
    // The browser derives the click from the tap some time later.
    await this.page.evaluate(() => (window.hasClicked = false));
    await locator.tap();
    await this.page.waitForFunction(() => window.hasClicked);
  }

  pressButton(name) {
    return this.press(this.page.getByRole("button", { name }));
  }

  /**
   * Clicks or taps a point `count` times. The page's timers are held meanwhile, so that load on
   * the machine cannot split a double tap, and then run, so that the tap has been handled.
   */
  async tap(point, count = 1) {
    const pixel = await this.toPixel(point);
    await this.page.evaluate(() => window.holdTimers());
    for (let index = 0; index < count; index++) {
      await (this.isTouch ? this.page.touchscreen.tap(...pixel) : this.page.mouse.click(...pixel));
    }
    await this.page.evaluate(() => window.runHeldTimers());
  }

  /** Moves one finger along each path of pixels, all at the same time. */
  async touchAlong(...paths) {
    const session = await this.page.context().newCDPSession(this.page);
    const dispatch = (type, touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    for (const index of paths[0].keys()) {
      const touchPoints = paths.map((path) => ({ x: path[index][0], y: path[index][1] }));
      await dispatch(index ? "touchMove" : "touchStart", touchPoints);
    }
    await dispatch("touchEnd", []);
  }

  /** Drags through `points`. */
  async drag(...points) {
    const pixels = await Promise.all(points.map((point) => this.toPixel(point)));
    if (this.isTouch) return this.touchAlong(pixels);
    await this.page.mouse.move(...pixels[0]);
    await this.page.mouse.down();
    for (const pixel of pixels.slice(1)) await this.page.mouse.move(...pixel);
    await this.page.mouse.up();
  }
}

/** Runs in the page: records clicks and canvas texts, and lets a test hold short timers. */
function instrumentPage() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.drawnTexts = new Set();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...args) {
    window.drawnTexts.add(text);
    fillText.call(this, text, ...args);
  };
  addEventListener("click", () => (window.hasClicked = true));
  let lastId = 0;
  window.holdTimers = () => {
    const [{ setTimeout, clearTimeout }, callbacks] = [window, new Map()];
    window.setTimeout = (callback, delayMs) => {
      if (delayMs >= 1000) return setTimeout(callback, delayMs);
      callbacks.set(--lastId, callback);
      return lastId;
    };
    window.clearTimeout = (id) => callbacks.delete(id) || clearTimeout(id);
    window.runHeldTimers = () => {
      Object.assign(window, { setTimeout, clearTimeout });
      callbacks.forEach((callback) => callback());
    };
  };
}

/** Runs in the page: discards the previous test's result, and what the fragment does not set. */
function resetPage(fragment) {
  document.activeElement.blur();
  document.querySelector("#settings [aria-expanded=true]")?.click();
  window.drawnTexts?.clear();
  location.hash = fragment;
}

/** Opens a tab that appends page errors, dialogs and policy violations to `errors`. */
async function openTab(browser, device, errors) {
  const page = await browser.newPage({ ...device.options, reducedMotion: "reduce" });
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("dialog", (dialog) => errors.push(dialog.message()));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) errors.push(message.text());
  });
  await page.addInitScript(instrumentPage);
  return page;
}

/**
 * Starts a browser, and a server with `serverOptions`, for the calling file. Returns a function
 * that defines a test for each of `devices`, which runs `prepare`, opens `fragment` and runs
 * `body`. With `isFirstLoad`, the page is loaded afresh.
 */
export function setUpPageTests(serverOptions) {
  // Tests share a tab for each device, because loading the page takes longer than most tests.
  const [tabs, errors] = [new Map(), []];
  let browser, server;
  before(async () => {
    const extract = fileURLToPath(new URL("island.osm", import.meta.url));
    server = await startServer(extract, ["car", "foot"], serverOptions);
    const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
    const args = ["--disable-gpu", "--disable-quic"];
    browser = await chromium.launch({ executablePath, args });
  });
  after(async () => {
    await browser?.close();
    server?.stop();
  });

  return (name, { fragment, devices = [DESKTOP, PHONE], prepare, isFirstLoad }, body) => {
    for (const device of devices) {
      test(`${name} (${device.name})`, async () => {
        if (!tabs.has(device)) tabs.set(device, await openTab(browser, device, errors));
        const page = tabs.get(device);
        const map = new MapPage(page, device);
        await page.unrouteAll({ behavior: "ignoreErrors" });
        await (isFirstLoad ? page.goto("about:blank") : page.evaluate(resetPage, VIEW));
        await prepare?.(page);
        await page.goto(`${server.url}/#${fragment}`);
        if (!prepare) await map.waitForIdle();
        await body(map, page);
        assert.deepEqual(errors.splice(0), []);
      });
    }
  };
}
