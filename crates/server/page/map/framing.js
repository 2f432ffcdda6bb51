// Moves the view to what the user should see: a link's view, a map, the stops or the result.

import { getMap } from "../catalog.js";
import { project } from "../geo.js";
import { observe } from "../observable.js";
import { isLoading, result } from "../result.js";
import { getStopPoints } from "../stops.js";
import { navigation, state } from "../store.js";
import { requestRedraw, view } from "./renderer.js";

/** @import { Bbox } from "../api.js" */
/** @import { Pair } from "../geo.js" */

/** These keep the content clear of the controls that lie over the map. */
const MAP_PADDING = { top: 104, bottom: 40, side: 32 };
const RESULT_PADDING = { top: 96, bottom: 48, side: 64 };
/** The map size that is assumed for a link without `size`: that of a laptop. */
const DEFAULT_LINK_SIZE = [900, 800];
const SINGLE_STOP_ZOOM = 14;
const MANEUVER_ZOOM = 15;

let shouldFitResult = false;

/** @type {(bbox: Bbox) => [Pair, Pair]} The top left and bottom right corners. */
const projectBbox = ([west, south, east, north]) => [
  project([west, north]),
  project([east, south]),
];

function fitMap() {
  view.fit(projectBbox(getMap(state.value).view), MAP_PADDING);
  requestRedraw();
}

/** Shows the stops and the result. If that is still loading, it is shown when it arrives. */
export function fitResult() {
  const [{ routes, bands, trials }, stopPoints] = [result.value, getStopPoints(state.value)];
  if (!stopPoints.length) return fitMap();
  shouldFitResult = isLoading.value;
  const lines = bands?.at(-1)?.rings ?? (routes ?? trials?.slice(0, 1))?.map((path) => path.line);
  const points = [...stopPoints, ...((!shouldFitResult && lines?.flat()) || [])];
  view.fit(points, RESULT_PADDING, points.length === 1 ? SINGLE_STOP_ZOOM : undefined);
  requestRedraw();
}

/** Shows the current map, unless the view or a stop is already in its region. */
export function revealMap() {
  const [min, max] = projectBbox(getMap(state.value).bbox);
  /** @type {(from: Pair, to?: Pair) => boolean} */
  const intersects = (from, to = from) =>
    [0, 1].every((axis) => min[axis] <= to[axis] && from[axis] <= max[axis]);
  const isInView = intersects(view.toPoint([0, 0]), view.toPoint(view.size));
  if (!isInView && !getStopPoints(state.value).some((point) => intersects(point))) fitMap();
}

/** @type {(point: Pair) => void} */
export function zoomToPoint(point) {
  view.alignPoint(point, view.centrePixel, Math.max(view.zoom, MANEUVER_ZOOM));
  requestRedraw();
}

/** @type {(from: Pair, to: Pair, zoomDelta: number) => void} Moves pixel `from` to pixel `to`. */
export function moveView(from, to, zoomDelta) {
  shouldFitResult = false;
  view.alignPoint(view.toPoint(from), to, view.zoom + zoomDelta);
  requestRedraw();
}

function restoreView() {
  const { view: savedView, size } = state.value;
  if (!savedView.length) return fitResult();
  const [lon, lat, zoom] = savedView;
  shouldFitResult = false;
  view.alignPoint(project([lon, lat]), view.centrePixel, zoom);
  // The view of a link from a larger screen may crop the stops. Our own entries have a state.
  const linkSize = size.length ? size : DEFAULT_LINK_SIZE;
  const isCropped = !history.state && linkSize.some((length, axis) => length > view.size[axis]);
  if (isCropped && !getStopPoints(state.value).every(view.contains)) fitResult();
}

isLoading.subscribe(() => shouldFitResult && !isLoading.value && fitResult());
observe([navigation], restoreView);
