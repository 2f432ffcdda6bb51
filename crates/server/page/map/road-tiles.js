// The default base map: tiles that the page renders from the server's roads and coastlines.

import { fetchTile } from "../api.js";
import { addPolyline, clamp } from "../geo.js";
import { TILE_SIZE } from "./view.js";

/** @import { Road, TileFeatures, TileId } from "../api.js" */
/** @import { Pair } from "../geo.js" */
/** @import { TileSource } from "./tiles.js" */
/**
 * @typedef {{fill: string, casing?: string, width: number, dashes?: number[]}} Style
 * @typedef {OffscreenCanvasRenderingContext2D} Context
 * @typedef {(lines: Pair[][]) => Path2D} PathFactory
 */

export const LAND_COLOUR = "#f1efe9";
const SEA_COLOUR = "#b9dbee";
const COASTLINE_COLOUR = "#93bfd9";

/** @type {[RegExp, Style][]} Topmost layer first. Widths are pixels at zoom 15. */
const STYLES = [
  [/^(motorway|trunk)$/, { fill: "#f7b977", casing: "#d9914a", width: 11 }],
  [/^primary$/, { fill: "#fde3a1", casing: "#d6b667", width: 10 }],
  [/^(motorway|trunk|primary)_link$/, { fill: "#fbd9a5", casing: "#d6b667", width: 6 }],
  [/^secondary/, { fill: "#fff6d6", casing: "#cdc19b", width: 9 }],
  [/^tertiary/, { fill: "#fff", casing: "#c4c0b6", width: 8 }],
  [
    /^(unclassified|residential|road|living_street)$/,
    { fill: "#fff", casing: "#d0ccc3", width: 6 },
  ],
  [/^(service|busway|pedestrian)$/, { fill: "#fbfaf8", casing: "#d8d4cc", width: 3 }],
  [/^(ferry|shuttle_train)$/, { fill: "#7ea6d9", width: 1.5, dashes: [6, 4] }],
  [/^cycleway$/, { fill: "#7fb59a", width: 1.4 }],
  [/./, { fill: "#bdb3a2", width: 1, dashes: [3, 2] }],
];

/** @type {Map<string, number>} */
const ranksByClass = new Map();

/** @type {(road: Road) => number} The index of the road's style; 0 is the most important. */
export function getRoadRank({ roadClass }) {
  const rank =
    ranksByClass.get(roadClass) ?? STYLES.findIndex(([pattern]) => pattern.test(roadClass));
  ranksByClass.set(roadClass, rank);
  return rank;
}

/** @type {(viewZoom: number) => number} */
export const getRoadTileZoom = (viewZoom) => Math.floor(viewZoom + 0.65);

/** @type {(context: Context, features: TileFeatures, createPath: PathFactory) => void} */
function drawLandAndSea(context, { sea, coastlines }, createPath) {
  context.fillStyle = LAND_COLOUR;
  context.fillRect(0, 0, TILE_SIZE, TILE_SIZE);
  context.fillStyle = SEA_COLOUR;
  context.fill(createPath(sea), "evenodd");
  context.strokeStyle = COASTLINE_COLOUR;
  context.stroke(createPath(coastlines));
}

/** @type {(context: Context, roads: Road[], zoom: number, createPath: PathFactory) => void} */
function drawRoads(context, roads, zoom, createPath) {
  const linesByRank = STYLES.map(() => /** @type {Pair[][]} */ ([]));
  roads.forEach((road) => linesByRank[getRoadRank(road)].push(road.line));
  const paths = linesByRank.map(createPath);
  const widthScale = clamp(1.42 ** (zoom - 15), 0.16, 2.6);
  for (const isCasing of [true, false]) {
    for (let rank = STYLES.length - 1; rank >= 0; rank--) {
      const { fill, casing, width, dashes = [] } = STYLES[rank][1];
      // A road that is too thin for a fill is drawn in its casing colour only.
      const isThin = casing !== undefined && width * widthScale < 1.7;
      if (!isCasing && (!casing || isThin)) continue;
      context.strokeStyle = isCasing ? (casing ?? fill) : fill;
      context.lineWidth = !casing
        ? width * clamp(widthScale, 0.8, 1.6)
        : width * widthScale + (!isCasing ? 0 : isThin ? -0.4 : 1.4);
      context.lineCap = dashes.length ? "butt" : "round";
      context.setLineDash(dashes);
      context.stroke(paths[rank]);
    }
  }
}

/** @type {(features: TileFeatures, tileId: TileId) => OffscreenCanvas} */
function renderTile(features, [zoom, left, top]) {
  /** @type {(point: Pair) => Pair} */
  const toPixel = ([x, y]) => [
    (x * 2 ** zoom - left) * TILE_SIZE,
    (y * 2 ** zoom - top) * TILE_SIZE,
  ];
  /** @type {PathFactory} */
  const createPath = (lines) => {
    const path = new Path2D();
    lines.forEach((line) => addPolyline(path, line.map(toPixel)));
    return path;
  };
  const imageSize = Math.round(TILE_SIZE * clamp(devicePixelRatio, 1, 2));
  const image = new OffscreenCanvas(imageSize, imageSize);
  const context = /** @type {Context} */ (image.getContext("2d", { alpha: false }));
  context.scale(imageSize / TILE_SIZE, imageSize / TILE_SIZE);
  context.lineJoin = "round";
  drawLandAndSea(context, features, createPath);
  drawRoads(context, features.roads, zoom, createPath);
  return image;
}

/** @type {(map: string) => TileSource} */
export const createRoadSource = (map) => ({
  name: map,
  getTileZoom: getRoadTileZoom,
  async loadTile(tileId, signal) {
    const features = await fetchTile(map, tileId, signal);
    // Only labels and closures need the roads again, and those need their names and ids.
    const roads = features.roads.filter((road) => road.way);
    return { image: renderTile(features, tileId), features: { ...features, roads } };
  },
});
