// The page's state, and its serialisation in the URL fragment.

/** @import { Pair } from "./geo.js" */
/**
 * @typedef {{position?: Pair, name?: string}} Stop Without a position, a field still to be filled.
 * @typedef {{map: string, ways: number[], position: Pair, name: string}} Closure
 * @typedef {object} State
 * @property {string} map
 * @property {string} profile A built-in profile, or "" for the map's own.
 * @property {string} rules The text of a profile file that replaces `profile`, or "".
 * @property {Stop[]} stops At least two, from the origin to the destination.
 * @property {string[]} exclude
 * @property {Pair[][]} areas
 * @property {Closure[]} closures
 * @property {Record<string, number>} vehicle The dimensions that replace the profile's.
 * @property {string} departure The local departure time, or "".
 * @property {string} language The language of the directions, or "" for the default.
 * @property {string} colour The key of the route's colour scheme, or "".
 * @property {number} route The index of the selected route; 0 is the best.
 * @property {number} reach The isochrone limit in minutes, or 0 outside isochrone mode.
 * @property {string} explore The selected algorithm, or "" outside explore mode.
 * @property {number[]} view The longitude, latitude and zoom, or empty if unset.
 * @property {number[]} size The size in pixels of the map that showed `view`, or empty if unknown.
 */

export const VEHICLE_DIMENSIONS = ["height", "width", "length", "weight"];

/** @type {(text: string) => number[]} Returns no numbers if any is invalid. */
const parseNumbers = (text) => {
  const numbers = text.split(",").map(parseFloat);
  return numbers.every(Number.isFinite) ? numbers : [];
};

/** @type {(text: string, length: number) => number[]} */
const parseTuple = (text, length) => {
  const numbers = parseNumbers(text);
  return numbers.length === length ? numbers : [];
};

/** @type {(text: string) => Pair | undefined} */
const parsePosition = (text) => {
  const [lon, lat] = parseTuple(text, 2);
  return lon === undefined ? undefined : [lon, lat];
};

/** @type {(text: string) => Closure[]} Parses `WAY,LON,LAT[,WAY…]/MAP/NAME`. */
const parseClosure = (text) => {
  const [numbers, map = "", ...name] = text.split("/");
  const [way, lon, lat, ...otherWays] = parseNumbers(numbers);
  if (lat === undefined) return [];
  return [{ map, ways: [way, ...otherWays], position: [lon, lat], name: name.join("/") }];
};

/** @type {(closure: Closure) => string} */
const formatClosure = ({ map, ways: [way, ...otherWays], position, name }) =>
  `${[way, ...position, ...otherWays]}/${map}/${name}`;

/**
 * Parses a URL fragment, ignoring invalid parameters.
 * @type {(fragment: string) => State}
 */
export const parseState = (fragment) => {
  const query = new URLSearchParams(fragment.slice(1));
  const getText = (/** @type {string} */ name) => query.get(name) ?? "";
  const getNumber = (/** @type {string} */ name) => parseTuple(getText(name), 1)[0] ?? 0;
  const positions = getText("ends").split(";").map(parsePosition);
  return {
    map: getText("map"),
    profile: getText("profile"),
    rules: getText("rules"),
    stops: Array.from({ length: Math.max(2, positions.length) }, (_, index) =>
      positions[index] ? { position: positions[index], name: getText(`name${index}`) } : {},
    ),
    exclude: query.getAll("exclude"),
    areas: query
      .getAll("area")
      .map((ring) => ring.split(";").map(parsePosition))
      .map((ring) => ring.filter((corner) => corner !== undefined))
      .filter((ring) => ring.length > 2),
    closures: query.getAll("close").flatMap(parseClosure),
    vehicle: Object.fromEntries(
      VEHICLE_DIMENSIONS.filter(getNumber).map((name) => [name, getNumber(name)]),
    ),
    departure: getText("depart_at"),
    language: getText("language"),
    colour: getText("colour"),
    route: getNumber("route"),
    reach: getNumber("reach"),
    explore: getText("explore"),
    view: parseTuple(getText("view"), 3),
    size: parseTuple(getText("size"), 2),
  };
};

/** @type {(state: State) => string} */
export const formatState = (state) => {
  const ends = state.stops.map((stop) => stop.position).join(";");
  const entries = [
    ["map", state.map],
    ["profile", state.profile],
    ["ends", ends === ";" ? "" : ends],
    ...state.stops.map((stop, index) => [`name${index}`, stop.name]),
    ...state.exclude.map((kind) => ["exclude", kind]),
    ...state.areas.map((ring) => ["area", ring.join(";")]),
    ...state.closures.map((closure) => ["close", formatClosure(closure)]),
    ...Object.entries(state.vehicle),
    ["depart_at", state.departure],
    ["language", state.language],
    ["colour", state.colour],
    ["route", state.route],
    ["reach", state.reach],
    ["explore", state.explore],
    ["rules", state.rules],
    ["view", state.view.join()],
    ["size", state.size.join()],
  ];
  const query = new URLSearchParams(
    entries.filter(([, value]) => value).map((entry) => entry.map(String)),
  );
  return `#${query}`.replace(/%2C|%3B|%2F|%3A/g, decodeURIComponent);
};

/** @type {(state: State) => Closure[]} Way ids are valid only in the map that they came from. */
export const getActiveClosures = ({ closures, map }) =>
  closures.filter((closure) => closure.map === map);
