// What clicks, drags and hovering on the map do.

import { clearCursor, moveCursor } from "../cursor.js";
import { findNearbyLines, getDistance, project, unproject } from "../geo.js";
import { getSelectedRoute, result } from "../result.js";
import { getActiveClosures } from "../state.js";
import { getNextStop, getPlacedStops } from "../stops.js";
import { getUndoCount, endEditGroup, state, updateState } from "../store.js";
import { createClosure, findVisibleRoad } from "./closures.js";
import { moveView } from "./framing.js";
import { addGestureListeners } from "./gestures.js";
import { STOP_RADIUS } from "./overlay.js";
import { canvas, view } from "./renderer.js";
import { getRoadTileZoom } from "./road-tiles.js";
import { tool } from "./tool.js";

/** @import { Pair } from "../geo.js" */
/** @import { Target } from "./closures.js" */
/** @import { Drag, Pointer } from "./gestures.js" */

/** Where routes overlap, an alternative is hit only if it is nearer by this many pixels. */
const SELECTED_ROUTE_BIAS = 2;

let closureRequest = new AbortController();

/** @type {(pointer: Pointer) => number} The projected distance within which a line is hit. */
const getLineTolerance = ({ isTouch }) => (isTouch ? 16 : 9) / view.scale;

/** @type {(pointer: Pointer) => number} The distance in pixels within which a marker is hit. */
const getMarkerTolerance = ({ isTouch }) => STOP_RADIUS + (isTouch ? 10 : 3);

/** @type {(pixel: Pair) => Pair} */
const toPosition = (pixel) => unproject(view.toPoint(pixel));

/** @type {(position: Pair, pointer: Pointer) => boolean} */
const isMarkerHit = (position, pointer) =>
  getDistance(view.toPixel(project(position)), pointer.pixel) <= getMarkerTolerance(pointer);

/** @param {Pointer} pointer */
const findStop = (pointer) =>
  getPlacedStops(state.value).findLast((stop) => isMarkerHit(stop.position, pointer));

/** @param {Pointer} pointer */
const findClosure = (pointer) =>
  getActiveClosures(state.value).findLast((closure) => isMarkerHit(closure.position, pointer));

/** @param {Pointer} pointer */
function findRoute(pointer) {
  const [point, maxDistance] = [view.toPoint(pointer.pixel), getLineTolerance(pointer)];
  const hits = findNearbyLines(result.value.routes ?? [], point, maxDistance);
  const selectedHit = hits.find(
    ({ item, distance }) =>
      item === getSelectedRoute() &&
      (distance - hits[0].distance) * view.scale <= SELECTED_ROUTE_BIAS,
  );
  return selectedHit
    ? { ...selectedHit, isSelected: true }
    : hits[0] && { ...hits[0], isSelected: false };
}

/** @type {(pointer: Pointer, signal: AbortSignal) => Promise<Target | undefined>} */
async function findClosureTarget(pointer, signal) {
  const hit = findRoute(pointer);
  if (hit) return { point: hit.point, matches: (road) => road.way === hit.item.ways[hit.index] };
  const [point, maxDistance] = [view.toPoint(pointer.pixel), getLineTolerance(pointer)];
  return findVisibleRoad(state.value.map, point, getRoadTileZoom(view.zoom), maxDistance, signal);
}

/** @param {Pointer} pointer */
async function closeRoad(pointer) {
  closureRequest.abort();
  const { signal } = (closureRequest = new AbortController());
  let failure = "There is no road there. Zoom in, and try again.";
  try {
    const target = await findClosureTarget(pointer, signal);
    const closure = target && (await createClosure(state.value.map, target, signal));
    if (closure) return updateState({ closures: [...state.value.closures, closure] });
  } catch (error) {
    failure = /** @type {Error} */ (error).message;
  }
  if (!signal.aborted) tool.set({ ...tool.value, failure });
}

/** Adds the area that is being drawn, if it has enough corners. */
export function finishArea() {
  const { corners } = tool.value;
  if (corners.length > 2) updateState({ areas: [...state.value.areas, corners] });
}

/** @param {Pointer} pointer */
function addCorner(pointer) {
  const { corners } = tool.value;
  const endCorners = [...corners.slice(0, 1), ...corners.slice(-1)];
  if (endCorners.some((corner) => isMarkerHit(corner, pointer))) finishArea();
  else tool.set({ name: "draw", corners: [...corners, toPosition(pointer.pixel)] });
}

let undoCountBeforeTap = NaN;

/** @param {Pointer} pointer */
function onTap(pointer) {
  undoCountBeforeTap = getUndoCount();
  if (tool.value.name === "draw") return addCorner(pointer);
  if (tool.value.name === "close") return closeRoad(pointer);
  if (findStop(pointer)) return;
  const { stops, closures } = state.value;
  const [closure, hit, nextStop] = [
    findClosure(pointer),
    findRoute(pointer),
    getNextStop(state.value),
  ];
  if (closure) {
    updateState({ closures: closures.filter((other) => other !== closure) });
  } else if (!hit || !nextStop.position) {
    updateState({ stops: stops.with(nextStop.index, { position: toPosition(pointer.pixel) }) });
  } else if (hit.isSelected) {
    moveCursor(hit);
  } else {
    updateState({ route: result.value.routes?.indexOf(hit.item) });
  }
}

/** @param {Pointer} pointer */
function onDoubleTap(pointer) {
  if (tool.value.name !== "draw") return moveView(pointer.pixel, pointer.pixel, 1);
  addCorner(pointer);
  finishArea();
}

/** @param {Pointer} pointer */
function onHover(pointer) {
  const stop = tool.value.name ? undefined : findStop(pointer);
  const hit = tool.value.name || stop ? undefined : findRoute(pointer);
  const isClickable = hit || (!tool.value.name && findClosure(pointer));
  canvas.style.cursor = stop || hit?.isSelected ? "move" : isClickable ? "pointer" : "";
  if (hit?.isSelected) moveCursor(hit);
  else clearCursor();
}

/** @type {(pointer: Pointer) => Drag | undefined} */
function getDrag(pointer) {
  if (tool.value.name) return undefined;
  const { stops } = state.value;
  /** @type {(index: number, replacedCount: number) => Drag} */
  const createDrag = (index, replacedCount) => ({
    onMove: (pixel) => {
      const position = toPosition(pixel);
      updateState({ stops: stops.toSpliced(index, replacedCount, { position }) }, "drag");
    },
    onEnd: endEditGroup,
  });
  const stop = findStop(pointer);
  if (stop) return createDrag(stop.index, 1);
  // A finger often lands on the route when it means to pan, so only a mouse can drag the line.
  const hit = pointer.isTouch ? undefined : findRoute(pointer);
  const legStart = hit?.isSelected && result.value.stops?.[hit.item.legIndices[hit.index]];
  return legStart ? createDrag(legStart.index + 1, 0) : undefined;
}

// A reply that arrives after the tool was deselected must not close a road.
tool.subscribe(() => closureRequest.abort());
function undoLastTap() {
  const hasEdited = getUndoCount() === undoCountBeforeTap + 1;
  if (hasEdited) history.back();
  return hasEdited;
}

addGestureListeners(canvas, {
  onMove: moveView,
  onTap,
  onDoubleTap,
  onHover,
  getDrag,
  undoLastTap,
});
