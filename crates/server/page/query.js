// Translates the state into a request.

import { catalog, getMap, getProfile, hasProfiles } from "./catalog.js";
import { COLOUR_SCHEMES } from "./colours.js";
import { getActiveClosures } from "./state.js";
import { getPlacedStops } from "./stops.js";

/** @import { Query } from "./api.js" */
/** @import { State } from "./state.js" */

/** @type {(state: State) => object} The options that every service takes. */
function buildChanges(state) {
  const [map, profile] = [getMap(state), getProfile(state)];
  const polygons = state.areas.map((ring) => [[...ring, ring[0]]]);
  return {
    profile_toml: state.rules || undefined,
    profile: state.rules || profile === map.profile ? undefined : { base: profile },
    exclude: map.is_osm ? state.exclude : undefined,
    close_way: getActiveClosures(state).flatMap((closure) => closure.ways),
    avoid_area: polygons.length ? { type: "MultiPolygon", coordinates: polygons } : undefined,
    ...(map.is_osm && map.mode === "car" && state.vehicle),
  };
}

/**
 * Returns the query for `state`, or undefined if there is nothing to ask.
 * @type {(state: State) => Query | undefined}
 */
export function buildQuery(state) {
  const { name: map, bbox, has_times } = getMap(state);
  const coordinates = getPlacedStops(state).map((stop) => stop.position);
  /** @type {(service: Query["service"], options: object) => Query} */
  const createQuery = (service, options) => ({
    service,
    map,
    body: { coordinates, ...buildChanges(state), ...options },
  });
  const depart_at = (has_times && state.departure) || undefined;

  if (coordinates.length < (state.reach ? 1 : 2)) {
    // Any request reports the errors in the rules, so they are checked before there is a route.
    const options = { coordinates: [bbox.slice(0, 2)], radiuses: ["unlimited"] };
    return state.rules ? createQuery("nearest", options) : undefined;
  }
  if (state.reach) {
    const minutes = [1, 2, 3].map((thirds) => (state.reach * thirds) / 3);
    return createQuery("isochrone", { minutes, depart_at });
  }
  if (state.explore) return createQuery("explore", { geometries: "polyline6" });
  const scheme = hasProfiles(state) ? COLOUR_SCHEMES.get(state.colour) : undefined;
  return createQuery("route", {
    geometries: "polyline6",
    overview: "full",
    instructions: true,
    annotations: ["ways"],
    alternatives: coordinates.length === 2 ? 2 : undefined,
    details: scheme && [scheme.detail],
    language: catalog.languages.find((language) => language === state.language),
    depart_at,
  });
}
