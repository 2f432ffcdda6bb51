// Finds the road that a click with the "Close a road" tool means.

import { fetchNearbyTags, fetchTile } from "../api.js";
import { findNearbyLines, getMetres, unproject } from "../geo.js";
import { getTileId } from "./tiles.js";

/** @import { Road } from "../api.js" */
/** @import { Pair, Projection } from "../geo.js" */
/** @import { Closure } from "../state.js" */
/**
 * @typedef {Projection & {item: Road}} RoadHit
 * @typedef {Record<string, string | undefined>} Tags
 * @typedef {{point: Pair, matches: (road: Road) => boolean}} Target
 *   A point on the clicked road, and a test that tells that road from its neighbours.
 */

/** Tiles of this zoom have every road with its id, accurate to about a metre. */
const DETAIL_ZOOM = 15;
/** However far the view is zoomed out, a road beyond this distance was not meant. */
const MAX_CLICK_DISTANCE_M = 250;
const MAX_CARRIAGEWAY_DISTANCE_M = 50;
/** The maximum cosine of the angle between the directions of two opposite carriageways. */
const MAX_OPPOSITE_COSINE = -0.8;

/** @type {(map: string, point: Pair, zoom: number, signal: AbortSignal) => Promise<RoadHit[]>} */
async function fetchRoadsByDistance(map, point, zoom, signal) {
  const { roads } = await fetchTile(map, getTileId(point, zoom), signal);
  return findNearbyLines(roads, point, Infinity);
}

/**
 * Finds the nearest of the roads that are drawn at `tileZoom`, within `maxDistance` of `point`.
 * @type {(map: string, point: Pair, tileZoom: number, maxDistance: number, signal: AbortSignal) =>
 *   Promise<Target | undefined>}
 */
export async function findVisibleRoad(map, point, tileZoom, maxDistance, signal) {
  const [hit] = await fetchRoadsByDistance(map, point, Math.min(tileZoom, DETAIL_ZOOM), signal);
  if (!hit || hit.distance > maxDistance || getMetres(hit.point, point) > MAX_CLICK_DISTANCE_M) {
    return undefined;
  }
  // Tiles of a low zoom have no way ids.
  const { way, roadClass } = hit.item;
  return {
    point: hit.point,
    matches: (road) => (way ? road.way === way : road.roadClass === roadClass),
  };
}

/**
 * Returns the angle of travel on a one-way road, or NaN for a two-way road or a roundabout.
 * @type {(hit: RoadHit, tags: Tags) => number}
 */
function getOneWayAngle({ item: { line }, index }, { oneway, highway, junction }) {
  const direction = oneway ?? (highway === "motorway" ? "yes" : "no");
  if (!["yes", "true", "1", "-1"].includes(direction) || junction === "roundabout") return NaN;
  const [[x0, y0], [x1, y1]] = [line[index], line[index + 1]];
  return Math.atan2(y1 - y0, x1 - x0) + (direction === "-1" ? Math.PI : 0);
}

/** @type {(a: Tags, b: Tags) => boolean} */
function isSameRoad(a, b) {
  const sharedKeys = ["name", "ref"].filter((key) => a[key] && b[key]);
  if (sharedKeys.length) return sharedKeys.some((key) => a[key] === b[key]);
  return a.highway === b.highway && /^(motorway|trunk|primary|secondary)$/.test(a.highway ?? "");
}

/** @type {(hit: RoadHit, neighbours: RoadHit[], tagsByWay: Map<number, Tags>) => RoadHit | undefined} */
function findOppositeCarriageway(hit, neighbours, tagsByWay) {
  const getTags = (/** @type {RoadHit} */ { item }) => tagsByWay.get(item.way) ?? {};
  const angle = getOneWayAngle(hit, getTags(hit));
  return neighbours.find(
    (other) =>
      other.item.way !== hit.item.way &&
      getMetres(hit.point, other.point) <= MAX_CARRIAGEWAY_DISTANCE_M &&
      isSameRoad(getTags(hit), getTags(other)) &&
      Math.cos(angle - getOneWayAngle(other, getTags(other))) <= MAX_OPPOSITE_COSINE,
  );
}

/**
 * Returns the closure of the target's way, and of the opposite carriageway if it has one.
 * @type {(map: string, target: Target, signal: AbortSignal) => Promise<Closure | undefined>}
 */
export async function createClosure(map, { point, matches }, signal) {
  const [hits, tagsByWay] = await Promise.all([
    fetchRoadsByDistance(map, point, DETAIL_ZOOM, signal),
    fetchNearbyTags(map, unproject(point), signal),
  ]);
  const hit = hits.find(({ item }) => matches(item));
  if (!hit) return undefined;
  const opposite = findOppositeCarriageway(hit, hits, tagsByWay);
  return {
    map,
    ways: [hit, ...(opposite ? [opposite] : [])].map(({ item }) => item.way),
    position: unproject(hit.point),
    name: hit.item.name || (tagsByWay.get(hit.item.way)?.ref ?? ""),
  };
}
