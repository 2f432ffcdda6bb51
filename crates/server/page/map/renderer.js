// Draws the map whenever the view, the state or the result changes.

import { catalog } from "../catalog.js";
import { splitByCategory } from "../colours.js";
import { cursor } from "../cursor.js";
import { getElement } from "../dom.js";
import { unproject } from "../geo.js";
import { Observable, observe } from "../observable.js";
import { getSelectedRoute, getSelectedTrial, isLoading, result } from "../result.js";
import { getActiveClosures } from "../state.js";
import { getPlacedStops, getStopPoints } from "../stops.js";
import { saveView, state } from "../store.js";
import { drawLabels, layOutLabels } from "./labels.js";
import * as overlay from "./overlay.js";
import { createRasterSource } from "./raster-tiles.js";
import { createRoadSource, LAND_COLOUR } from "./road-tiles.js";
import { TileLayer } from "./tiles.js";
import { tool } from "./tool.js";
import { View } from "./view.js";

/** @import { TileFeatures, Trial } from "../api.js" */

/** The view is idle this long after the last redraw request. */
const IDLE_DELAY_MS = 120;
/** The duration of the animation that replays a search. */
const REPLAY_DURATION_MS = matchMedia("(prefers-reduced-motion)").matches ? 1 : 1200;

export const canvas = /** @type {HTMLCanvasElement} */ (getElement("map"));
export const view = new View();
export const hasTileFailure = new Observable(false);

const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const tileLayer = new TileLayer(requestRedraw);
/** @type {TileFeatures[]} */
let visibleTiles = [];
/** @type {ReturnType<typeof layOutLabels>} */
let labels = { places: [], streets: [] };
/** @type {Trial | undefined} */
let replayedTrial;
let [frameId, idleTimerId, replayStart] = [0, 0, 0];

export function requestRedraw() {
  frameId ||= requestAnimationFrame(drawFrame);
  canvas.ariaBusy = "true";
  clearTimeout(idleTimerId);
  idleTimerId = setTimeout(handleIdle, IDLE_DELAY_MS);
}

export function restartReplay() {
  replayedTrial = undefined;
  requestRedraw();
}

function handleIdle() {
  // The labels depend on the tiles of the latest frame.
  if (frameId) drawFrame();
  labels = layOutLabels(context, view, visibleTiles, getStopPoints(state.value));
  drawFrame();
  saveView([...unproject(view.centre), Number(view.zoom.toFixed(2))], view.size);
  hasTileFailure.set(tileLayer.hasFailed);
  canvas.ariaBusy = String(tileLayer.isLoading || isLoading.value);
}

function drawBaseMap() {
  const { background } = catalog;
  const source = background
    ? createRasterSource(background.url)
    : createRoadSource(state.value.map);
  context.fillStyle = LAND_COLOUR;
  context.fillRect(0, 0, ...view.size);
  visibleTiles = tileLayer.draw(context, view, source);
}

function drawRoutes() {
  const selectedRoute = getSelectedRoute();
  if (!selectedRoute) return;
  for (const route of result.value.routes ?? []) {
    if (route !== selectedRoute) overlay.drawAlternative(context, view, route.line);
  }
  overlay.drawRoute(context, view, selectedRoute.line);
  for (const part of splitByCategory(selectedRoute, state.value.colour)) {
    overlay.drawRoutePart(context, view, part);
  }
}

function drawReplay() {
  const trial = getSelectedTrial();
  if (trial !== replayedTrial) [replayedTrial, replayStart] = [trial, performance.now()];
  if (!trial) return;
  const progress = Math.min(1, (performance.now() - replayStart) / REPLAY_DURATION_MS);
  if (progress < 1) frameId = requestAnimationFrame(drawFrame);
  else overlay.drawRoute(context, view, trial.line);
  overlay.drawSettled(context, view, trial, progress, 3);
}

function drawChanges() {
  state.value.areas.forEach((ring) => overlay.drawArea(context, view, ring, false));
  overlay.drawArea(context, view, tool.value.corners, true);
  for (const { ways, position } of getActiveClosures(state.value)) {
    const lines = visibleTiles
      .flatMap((tile) => tile.roads.filter((road) => ways.includes(road.way)))
      .map((road) => road.line);
    overlay.drawClosure(context, view, position, lines);
  }
}

function drawMarkers() {
  const { stops = [], waypoints = [] } = result.value;
  waypoints.forEach(({ point }, index) => overlay.drawGap(context, view, stops[index], point));
  getPlacedStops(state.value).forEach((stop) => overlay.drawStop(context, view, stop));
  if (cursor.value) overlay.drawCursor(context, view, cursor.value);
  if (canvas.matches(":focus-visible")) overlay.drawCursor(context, view, { point: view.centre });
}

function drawFrame() {
  cancelAnimationFrame(frameId);
  frameId = 0;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  drawBaseMap();
  overlay.drawIsochrones(context, view, result.value.bands ?? []);
  drawLabels(context, view, labels.streets);
  drawRoutes();
  drawReplay();
  drawLabels(context, view, labels.places);
  drawChanges();
  drawMarkers();
}

function resizeCanvas() {
  view.size = [canvas.clientWidth, canvas.clientHeight];
  [canvas.width, canvas.height] = view.size.map((length) => Math.round(length * devicePixelRatio));
}

resizeCanvas();
new ResizeObserver(() => {
  resizeCanvas();
  // Resizing clears the canvas, which would flicker until the next animation frame.
  drawFrame();
  requestRedraw();
}).observe(canvas);
canvas.onfocus = canvas.onblur = requestRedraw;
observe([state, result, isLoading, cursor, tool], requestRedraw);
