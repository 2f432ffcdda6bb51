// The base map from the tile server that the operator has named.

/** @import { TileSource } from "./tiles.js" */

/** The highest zoom that most tile servers have. */
const MAX_TILE_ZOOM = 19;

/** @type {(urlTemplate: string) => TileSource} */
export const createRasterSource = (urlTemplate) => ({
  name: urlTemplate,
  // A raster tile is half as wide as the view's tiles, so its zoom is one higher.
  getTileZoom: (viewZoom) => Math.min(MAX_TILE_ZOOM, Math.round(viewZoom + 1)),
  async loadTile(tileId, signal) {
    // The content security policy allows the tile server for images only, so `fetch` would fail.
    const image = new Image();
    image.src = urlTemplate.replace(/{([zxy])}/g, (_, name) => String(tileId["zxy".indexOf(name)]));
    signal.onabort = () => image.removeAttribute("src");
    await image.decode();
    return { image };
  },
});
