// The client for the server's HTTP API. It decodes all geometry into projected points.

import { decodePolyline, getMetres, project } from "./geo.js";
import { fetchJson, postJson } from "./http.js";

/** @import { Pair } from "./geo.js" */
/**
 * @typedef {[number, number, number, number]} Bbox
 * @typedef {{name: string, mode: string, bbox: Bbox, view: Bbox, profile: string,
 *   profiles: string[], has_times: boolean, rules: string | null, is_osm: boolean,
 *   index: string | null}} MapInfo
 * @typedef {{url: string, attribution: string}} Background
 * @typedef {{maps: MapInfo[], languages: string[], background: Background | null}} Catalog
 * @typedef {{name: string, kind: string, location: Pair, locality: string | null}} Match
 *
 * @typedef {[zoom: number, x: number, y: number]} TileId
 * @typedef {{roadClass: string, line: Pair[], name: string, way: number}} Road
 * @typedef {{name: string, kind: string, point: Pair}} Place
 * @typedef {{roads: Road[], sea: Pair[][], coastlines: Pair[][], places: Place[]}} TileFeatures
 *
 * @typedef {{type: string, modifier?: string, instruction: string, location: Pair}} Maneuver
 * @typedef {{maneuver: Maneuver, distance: number}} Step
 * @typedef {[firstIndex: number, lastIndex: number, value: string | number | null]} Detail
 * @typedef {object} Route
 * @property {number} distance
 * @property {number} duration
 * @property {string} summary
 * @property {Step[]} steps
 * @property {Pair[]} line
 * @property {number[]} offsets The distance in metres from the start to each point of `line`.
 * @property {number[]} ways The way id of each segment of `line`.
 * @property {number[]} legIndices The leg of each segment of `line`.
 * @property {Record<string, Detail[] | undefined>} [details]
 * @property {(number | null)[]} [elevations_m]
 * @property {number | null} [ascent_m]
 * @property {number | null} [descent_m]
 * @property {string} [departure_time]
 * @property {string} [arrival_time]
 *
 * @typedef {{algorithm: string, settled: number, time: number, excess: number, duration: number,
 *   distance: number, weight: number, line: Pair[], sides: Pair[][]}} Trial
 * @typedef {{minutes: number, rings: Pair[][]}} Band
 * @typedef {{point: Pair, name: string}} Waypoint A coordinate, snapped to a road.
 * @typedef {{service: keyof typeof DECODERS, map: string, body: object}} Query
 * @typedef {{routes?: Route[], bands?: Band[], trials?: Trial[], waypoints?: Waypoint[],
 *   warnings?: string[]}} Reply
 */

/** The width of a tile in the units of its coordinates. */
const TILE_UNITS = 1024;
const MAX_MATCH_COUNT = 6;

/** @type {(service: string, map: string, body: object, signal?: AbortSignal) => Promise<any>} */
const postToService = (service, map, body, signal) =>
  postJson(`${service}/v1/${encodeURIComponent(map)}`, body, signal);

/** @type {() => Promise<Catalog>} */
export const fetchCatalog = () => fetchJson("maps");

/** @type {(map: string, text: string, near: Pair, signal: AbortSignal) => Promise<Match[]>} */
export async function fetchMatches(map, text, near, signal) {
  const body = { query: text, coordinates: [near], limit: MAX_MATCH_COUNT };
  return (await postToService("search", map, body, signal)).matches;
}

/** @type {(map: string, tileId: TileId, signal?: AbortSignal) => Promise<TileFeatures>} */
export async function fetchTile(map, tileId, signal) {
  const reply = await fetchJson(`roads/${encodeURIComponent(map)}/${tileId.join("/")}`, { signal });
  const [zoom, left, top] = tileId;
  /** @type {(x: number, y: number) => Pair} */
  const toPoint = (x, y) => [
    (left + x / TILE_UNITS) / 2 ** zoom,
    (top + y / TILE_UNITS) / 2 ** zoom,
  ];
  /** @type {(deltas: number[]) => Pair[]} */
  const decodeLine = (deltas) => {
    const line = [];
    for (let index = 0, x = 0, y = 0; index < deltas.length; index += 2) {
      line.push(toPoint((x += deltas[index]), (y += deltas[index + 1])));
    }
    return line;
  };
  /** @type {(road: [string, number[], string, number]) => Road} */
  const decodeRoad = ([roadClass, deltas, name, way]) => ({
    roadClass,
    line: decodeLine(deltas),
    name,
    way,
  });
  /** @type {(place: [string, string, number, number]) => Place} */
  const decodePlace = ([name, kind, x, y]) => ({ name, kind, point: toPoint(x, y) });
  return {
    roads: reply.roads.map(decodeRoad),
    sea: reply.sea.map(decodeLine),
    coastlines: reply.coastlines.map(decodeLine),
    places: reply.places.map(decodePlace),
  };
}

/**
 * Returns the tags of the ways that are nearest to `position`, by way id.
 * @type {(map: string, position: Pair, signal: AbortSignal) =>
 *   Promise<Map<number, Record<string, string | undefined>>>}
 */
export async function fetchNearbyTags(map, position, signal) {
  const body = { coordinates: [position], number: 50, explain: true };
  /** @type {{ways: {way_id: number, tags: string[][]}[]}} */
  const { ways } = await postToService("nearest", map, body, signal);
  return new Map(ways.map(({ way_id, tags }) => [way_id, Object.fromEntries(tags)]));
}

/** @type {(route: any) => Route} */
function decodeRoute(route) {
  /** @type {{summary: string, steps: Step[], annotation: {ways: number[]}}[]} */
  const legs = route.legs;
  const line = decodePolyline(route.geometry);
  let offset = 0;
  return {
    ...route,
    line,
    offsets: line.map((point, index) => (offset += getMetres(line[index - 1] ?? point, point))),
    summary: legs[0].summary,
    steps: legs.flatMap((leg) => leg.steps),
    ways: legs.flatMap((leg) => leg.annotation.ways),
    legIndices: legs.flatMap((leg, legIndex) => leg.annotation.ways.map(() => legIndex)),
  };
}

/** @type {(feature: any) => Band} */
const decodeBand = ({ properties, geometry }) => ({
  minutes: properties.minutes,
  rings: geometry.coordinates.flat().map((/** @type {Pair[]} */ ring) => ring.map(project)),
});

/** @type {(trial: any) => Trial} */
const decodeTrial = (trial) => ({
  ...trial,
  line: decodePolyline(trial.geometry),
  sides: [trial.forward, trial.backward].map(decodePolyline),
});

/** @type {(waypoint: {location: Pair, name: string}) => Waypoint} */
const decodeWaypoint = ({ location, name }) => ({ point: project(location), name });

/** @satisfies {Record<string, (reply: any) => Reply>} */
const DECODERS = {
  route: ({ routes, waypoints }) => ({
    routes: routes.map(decodeRoute),
    waypoints: waypoints.map(decodeWaypoint),
  }),
  isochrone: ({ features, waypoints }) => ({
    bands: /** @type {Band[]} */ (features.map(decodeBand)).sort((a, b) => a.minutes - b.minutes),
    waypoints: waypoints.map(decodeWaypoint),
  }),
  explore: (reply) => {
    /** @type {Trial[]} */
    const trials = reply.trials.map(decodeTrial);
    const { line } = trials[0];
    const ends = [line[0], line[line.length - 1]];
    return { trials, waypoints: ends.map((point) => ({ point, name: "" })) };
  },
  nearest: () => ({}),
};

/** @type {(query: Query, signal: AbortSignal) => Promise<Reply>} */
export async function runQuery({ service, map, body }, signal) {
  const reply = await postToService(service, map, body, signal);
  return { ...DECODERS[service](reply), warnings: reply.warnings };
}
