// The highlighted point of the route, which links the map, the elevation chart and the steps.

import { formatDistance, formatElevation } from "./format.js";
import { interpolate } from "./geo.js";
import { Observable } from "./observable.js";
import { getSelectedRoute, result } from "./result.js";
import { state } from "./store.js";

/** @import { Pair } from "./geo.js" */
/** @typedef {{point: Pair, caption?: string, offset?: number, elevation?: number}} Cursor */

export const cursor = new Observable(/** @type {Cursor | undefined} */ (undefined));

export const clearCursor = () => cursor.value && cursor.set(undefined);

/**
 * Highlights the point at `fraction` of the selected route's segment at `index`.
 * @type {(location: {index: number, fraction: number}) => void}
 */
export function moveCursor({ index, fraction }) {
  const route = getSelectedRoute();
  if (!route) return;
  /** @type {(values: number[]) => number} */
  const interpolateValues = (values) =>
    values[index] + fraction * (values[index + 1] - values[index]);
  const elevations = route.elevations_m ?? [];
  const hasElevation = [elevations[index], elevations[index + 1]].every(Number.isFinite);
  const offset = interpolateValues(route.offsets);
  const elevation = hasElevation
    ? interpolateValues(/** @type {number[]} */ (elevations))
    : undefined;
  const suffix = elevation === undefined ? "" : ` · elevation ${formatElevation(elevation)}`;
  cursor.set({
    point: interpolate(route.line[index], route.line[index + 1], fraction),
    caption: formatDistance(offset) + suffix,
    offset,
    elevation,
  });
}

state.subscribe(clearCursor);
result.subscribe(clearCursor);
