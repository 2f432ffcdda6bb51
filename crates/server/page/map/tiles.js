// A layer of tiles. Each is loaded once and cached as an image, so a frame only copies images.

import { clamp } from "../geo.js";

/** @import { TileFeatures, TileId } from "../api.js" */
/** @import { Pair } from "../geo.js" */
/** @import { View } from "./view.js" */
/**
 * @typedef {{image: OffscreenCanvas | HTMLImageElement, features?: TileFeatures}} Tile
 * @typedef {object} TileSource
 * @property {string} name Distinguishes its tiles from those of other sources in the cache.
 * @property {(viewZoom: number) => number} getTileZoom
 * @property {(tileId: TileId, signal: AbortSignal) => Promise<Tile>} loadTile
 */

const CACHE_CAPACITY = 80;
/** While a tile loads, an ancestor up to this many zoom levels above it is drawn instead. */
const MAX_ANCESTOR_LEVELS = 5;
/** Browsers open 6 connections to a host, and slow tiles must leave some for routes. */
const MAX_PENDING_REQUESTS = 4;
const RETRY_DELAY_MS = 5000;

/** @type {(point: Pair, zoom: number) => TileId} */
export function getTileId(point, zoom) {
  const [x, y] = point.map((value) => clamp(Math.floor(value * 2 ** zoom), 0, 2 ** zoom - 1));
  return [zoom, x, y];
}

/** @type {(view: View, zoom: number) => TileId[]} */
function listVisibleTiles(view, zoom) {
  const [, left, top] = getTileId(view.toPoint([0, 0]), zoom);
  const [, right, bottom] = getTileId(view.toPoint(view.size), zoom);
  /** @type {TileId[]} */
  const tileIds = [];
  for (let y = top; y <= bottom; y++) {
    for (let x = left; x <= right; x++) tileIds.push([zoom, x, y]);
  }
  return tileIds;
}

/** @type {(source: TileSource, tileId: TileId) => string} */
const getKey = (source, tileId) => `${source.name}/${tileId}`;

export class TileLayer {
  /** @type {Map<string, Tile>} An LRU cache, with the least recently drawn tile first. */
  #tiles = new Map();
  /** @type {Map<string, AbortController>} */
  #pendingRequests = new Map();
  /** @type {Map<string, number>} When each visible tile that failed to load is requested again. */
  #retryTimes = new Map();
  #onChange;

  /** @param {() => void} onChange Called when the layer needs to be drawn again. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get isLoading() {
    return this.#pendingRequests.size > 0;
  }

  get hasFailed() {
    return this.#retryTimes.size > 0;
  }

  /**
   * Draws the tiles that are in view, and returns their features.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {TileSource} source
   */
  draw(context, view, source) {
    const tileIds = listVisibleTiles(view, source.getTileZoom(view.zoom));
    this.#discardUnused(new Set(tileIds.map((tileId) => getKey(source, tileId))));
    const drawnTiles = tileIds.flatMap((tileId) => {
      this.#loadTile(source, tileId);
      const tile = this.#drawTile(context, view, source, tileId);
      if (tile) return [tile];
      // After zooming out, the tile's children may be cached.
      const [zoom, x, y] = tileId;
      return [0, 1, 2, 3].map((child) =>
        this.#drawTile(context, view, source, [
          zoom + 1,
          2 * x + (child & 1),
          2 * y + (child >> 1),
        ]),
      );
    });
    return [...new Set(drawnTiles)].flatMap((tile) => tile?.features ?? []);
  }

  /**
   * Draws a tile, or its part of the nearest cached ancestor. Returns the tile that it used.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {TileSource} source
   * @param {TileId} tileId
   */
  #drawTile(context, view, source, [zoom, x, y]) {
    for (let levels = 0; levels <= MAX_ANCESTOR_LEVELS; levels++) {
      const tile = this.#getAndMarkUsed(getKey(source, [zoom - levels, x >> levels, y >> levels]));
      if (!tile) continue;
      const size = tile.image.width / 2 ** levels;
      const [column, row] = [x, y].map((index) => (index % 2 ** levels) * size);
      const [[x0, y0], [x1, y1]] = [0, 1].map((offset) =>
        view.toPixel([(x + offset) / 2 ** zoom, (y + offset) / 2 ** zoom]).map(Math.round),
      );
      context.drawImage(tile.image, column, row, size, size, x0, y0, x1 - x0, y1 - y0);
      return tile;
    }
  }

  /** @param {string} key */
  #getAndMarkUsed(key) {
    const tile = this.#tiles.get(key);
    if (tile && this.#tiles.delete(key)) this.#tiles.set(key, tile);
    return tile;
  }

  /** @param {Set<string>} visibleKeys */
  #discardUnused(visibleKeys) {
    for (const key of [...this.#pendingRequests.keys(), ...this.#retryTimes.keys()]) {
      if (visibleKeys.has(key)) continue;
      this.#pendingRequests.get(key)?.abort();
      this.#pendingRequests.delete(key);
      this.#retryTimes.delete(key);
    }
    for (const key of this.#tiles.keys()) {
      if (this.#tiles.size <= Math.max(CACHE_CAPACITY, 2 * visibleKeys.size)) break;
      this.#tiles.delete(key);
    }
  }

  /**
   * @param {TileSource} source
   * @param {TileId} tileId
   */
  async #loadTile(source, tileId) {
    const key = getKey(source, tileId);
    if (this.#tiles.has(key) || this.#pendingRequests.has(key)) return;
    if (this.#pendingRequests.size >= MAX_PENDING_REQUESTS) return;
    if (performance.now() < (this.#retryTimes.get(key) ?? 0)) return;
    const request = new AbortController();
    this.#pendingRequests.set(key, request);
    const tile = await source.loadTile(tileId, request.signal).catch(() => undefined);
    if (request.signal.aborted) return;
    this.#pendingRequests.delete(key);
    if (tile) {
      this.#tiles.set(key, tile);
      this.#retryTimes.delete(key);
    } else {
      this.#retryTimes.set(key, performance.now() + RETRY_DELAY_MS);
      setTimeout(this.#onChange, RETRY_DELAY_MS + 1);
    }
    this.#onChange();
  }
}
