// The viewport of a canvas. A pixel is [x, y] in CSS pixels from the top left corner.

import { getBounds, clamp } from "../geo.js";

/** @import { Pair } from "../geo.js" */

/** The width in pixels of a tile, and of the world at zoom 0. */
export const TILE_SIZE = 512;
const MAX_ZOOM = 19;
const MIN_FIT_PIXELS = 50;

export class View {
  /** @type {Pair} */
  centre = [0.5, 0.5];
  /** @type {Pair} */
  size = [1, 1];
  zoom = 0;

  get scale() {
    return TILE_SIZE * 2 ** this.zoom;
  }

  /** @returns {Pair} */
  get centrePixel() {
    return [this.size[0] / 2, this.size[1] / 2];
  }

  /** @type {(point: Pair) => Pair} */
  toPixel = ([x, y]) => {
    const { centre, scale, size } = this;
    return [(x - centre[0]) * scale + size[0] / 2, (y - centre[1]) * scale + size[1] / 2];
  };

  /** @type {(pixel: Pair) => Pair} */
  toPoint = ([x, y]) => {
    const { centre, scale, size } = this;
    return [(x - size[0] / 2) / scale + centre[0], (y - size[1] / 2) / scale + centre[1]];
  };

  /**
   * Sets the zoom, and pans so that `point` is drawn at `pixel`.
   * @param {Pair} point
   * @param {Pair} pixel
   */
  alignPoint(point, pixel, zoom = this.zoom) {
    this.zoom = clamp(zoom, 0, MAX_ZOOM);
    const [x, y] = point.map(
      (coordinate, axis) => coordinate - (pixel[axis] - this.centrePixel[axis]) / this.scale,
    );
    this.centre = [clamp(x, 0, 1), clamp(y, 0, 1)];
  }

  /** @type {(point: Pair) => boolean} */
  contains = (point) =>
    this.toPixel(point).every((coordinate, axis) => coordinate > 0 && coordinate < this.size[axis]);

  /**
   * Shows all of `points`, clear of the edges by `padding` pixels.
   * @param {Pair[]} points
   * @param {{top: number, bottom: number, side: number}} padding
   */
  fit(points, padding, maxZoom = 16) {
    const [[left, top], [right, bottom]] = getBounds(points);
    const width = Math.max(this.size[0] - 2 * padding.side, MIN_FIT_PIXELS);
    const height = Math.max(this.size[1] - padding.top - padding.bottom, MIN_FIT_PIXELS);
    const scale = Math.min(width / (right - left), height / (bottom - top));
    const zoom = Math.min(maxZoom, Math.log2(scale / TILE_SIZE));
    const [x, y] = this.centrePixel;
    const shift = (padding.top - padding.bottom) / 2;
    this.alignPoint([(left + right) / 2, (top + bottom) / 2], [x, y + shift], zoom);
  }
}
