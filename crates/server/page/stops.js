// Which stops the current mode uses, and how they are labelled.

import { project } from "./geo.js";

/** @import { Pair } from "./geo.js" */
/** @import { State, Stop } from "./state.js" */
/**
 * @typedef {Stop & {index: number, label: string, colour: string}} ActiveStop
 * @typedef {ActiveStop & {position: Pair}} PlacedStop
 */

export const ORIGIN_COLOUR = "#0c8f63";
export const DESTINATION_COLOUR = "#9a3fd1";
const VIA_COLOUR = "#46546a";

/**
 * Returns the origin for an isochrone, both ends in explore mode, and otherwise all stops.
 * @type {(state: State) => ActiveStop[]}
 */
export function getActiveStops({ stops, reach, explore }) {
  const lastIndex = stops.length - 1;
  const labelledStops = stops.map((stop, index) => ({
    ...stop,
    index,
    label: index < 26 ? String.fromCharCode(65 + index) : String(index + 1),
    colour: index === 0 ? ORIGIN_COLOUR : index === lastIndex ? DESTINATION_COLOUR : VIA_COLOUR,
  }));
  if (reach) return [labelledStops[0]];
  return explore ? [labelledStops[0], labelledStops[lastIndex]] : labelledStops;
}

/** @type {(state: State) => PlacedStop[]} The active stops that have a position. */
export const getPlacedStops = (state) =>
  /** @type {PlacedStop[]} */ (getActiveStops(state).filter((stop) => stop.position));

/** @type {(state: State) => Pair[]} */
export const getStopPoints = (state) => getPlacedStops(state).map((stop) => project(stop.position));

/** @type {(state: State) => ActiveStop} The stop that a click on the map sets. */
export function getNextStop(state) {
  const stops = getActiveStops(state);
  return stops.find((stop) => !stop.position) ?? stops[stops.length - 1];
}
