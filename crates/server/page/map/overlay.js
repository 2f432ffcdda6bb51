// Layers drawn over the roads: avoided areas, closures, isochrones, settled vertices, routes and
// stops.

import { addPolyline, clamp, project } from "../geo.js";
import { DESTINATION_COLOUR, ORIGIN_COLOUR } from "../stops.js";

/** @import { Band, Trial } from "../api.js" */
/** @import { RoutePart } from "../colours.js" */
/** @import { Cursor } from "../cursor.js" */
/** @import { Pair } from "../geo.js" */
/** @import { PlacedStop } from "../stops.js" */
/** @import { View } from "./view.js" */
/** @typedef {CanvasRenderingContext2D} Context */

export const ROUTE_COLOUR = "#1f5eea";
const ALTERNATIVE_COLOUR = "#8fa9d9";
const CLOSURE_COLOUR = "#c62f3b";
const MARKER_COLOUR = "#1c2430";
/** The colours of the forward and the backward search. */
const SEARCH_COLOURS = [ORIGIN_COLOUR, DESTINATION_COLOUR];
/** The colours of the isochrone bands, innermost first. */
export const BAND_COLOURS = ["#0c8f63", "#d9a300", "#d9582b"];
export const STOP_RADIUS = 13;
const ROUTE_WIDTH = 5.5;

/** @type {(context: Context, colour: string, width: number) => void} */
const strokePath = (context, colour, width) => {
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  context.stroke();
};

/** @type {(context: Context, view: View, lines: Pair[][]) => void} */
const traceLines = (context, view, lines) => {
  context.beginPath();
  lines.forEach((line) => addPolyline(context, line.map(view.toPixel)));
};

/** @type {(context: Context, pixel: Pair, radius: number, colour: string, text?: string) => void} */
const drawCircle = (context, [x, y], radius, colour, text = "") => {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
  strokePath(context, "white", 2.5);
  Object.assign(context, { font: "bold 13px system-ui, sans-serif", fillStyle: "white" });
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  context.fillText(text, x, y + 1);
};

/** @type {(context: Context, view: View, line: Pair[], width?: number, colour?: string) => void} */
export const drawRoute = (context, view, line, width = ROUTE_WIDTH, colour = ROUTE_COLOUR) => {
  traceLines(context, view, [line]);
  strokePath(context, "white", width * 1.6);
  strokePath(context, colour, width);
};

/** @type {(context: Context, view: View, line: Pair[]) => void} */
export const drawAlternative = (context, view, line) =>
  drawRoute(context, view, line, 5, ALTERNATIVE_COLOUR);

/** @type {(context: Context, view: View, part: RoutePart) => void} */
export const drawRoutePart = (context, view, { lines, colour }) => {
  traceLines(context, view, lines);
  strokePath(context, colour, ROUTE_WIDTH);
};

/** @type {(context: Context, view: View, bands: Band[]) => void} */
export const drawIsochrones = (context, view, bands) => {
  bands.forEach(({ rings }, index) => {
    traceLines(context, view, rings);
    strokePath(context, BAND_COLOURS[index], 1.5);
    // Cut out the previous band as a hole.
    bands[index - 1]?.rings.forEach((ring) => addPolyline(context, ring.map(view.toPixel)));
    context.fillStyle = `${BAND_COLOURS[index]}40`;
    context.fill("evenodd");
  });
};

/**
 * Draws the first `fraction` of the vertices that a search settled, in settling order.
 * @type {(context: Context, view: View, trial: Trial, fraction: number, size: number) => void}
 */
export const drawSettled = (context, view, { sides }, fraction, size) => {
  sides.forEach((points, side) => {
    const width = points.length < 500 ? 2 * size : size;
    context.fillStyle = `${SEARCH_COLOURS[side]}b0`;
    for (let index = 0; index < fraction * points.length; index++) {
      const [x, y] = view.toPixel(points[index]);
      context.fillRect(x - width / 2, y - width / 2, width, width);
    }
  });
};

/** @type {(context: Context, view: View, ring: Pair[], isOpen: boolean) => void} */
export const drawArea = (context, view, ring, isOpen) => {
  const pixels = ring.map(project).map(view.toPixel);
  context.beginPath();
  addPolyline(context, pixels);
  if (!isOpen) context.closePath();
  context.fillStyle = `${CLOSURE_COLOUR}26`;
  context.fill();
  strokePath(context, CLOSURE_COLOUR, 2);
  if (isOpen)
    pixels.forEach((pixel, index) => drawCircle(context, pixel, index ? 4 : 7, CLOSURE_COLOUR));
};

/** @type {(context: Context, view: View, position: Pair, lines: Pair[][]) => void} */
export const drawClosure = (context, view, position, lines) => {
  traceLines(context, view, lines);
  strokePath(context, CLOSURE_COLOUR, 4);
  drawCircle(context, view.toPixel(project(position)), 9, CLOSURE_COLOUR, "–");
};

/**
 * Draws a dotted line from a stop to the point at which it joins the road.
 * @type {(context: Context, view: View, stop: PlacedStop, roadPoint: Pair) => void}
 */
export const drawGap = (context, view, { position, colour }, roadPoint) => {
  traceLines(context, view, [[roadPoint, project(position)]]);
  context.setLineDash([0, 7]);
  strokePath(context, colour, 3.5);
  context.setLineDash([]);
  drawCircle(context, view.toPixel(roadPoint), 4.5, colour);
};

/** @type {(context: Context, view: View, stop: PlacedStop) => void} */
export const drawStop = (context, view, { position, colour, label }) =>
  drawCircle(context, view.toPixel(project(position)), STOP_RADIUS, colour, label);

/** @type {(context: Context, view: View, cursor: Cursor) => void} */
export const drawCursor = (context, view, { point, caption }) => {
  const [x, y] = view.toPixel(point);
  drawCircle(context, [x, y], 7, MARKER_COLOUR);
  if (!caption) return;
  context.font = "600 12px system-ui, sans-serif";
  const width = context.measureText(caption).width + 16;
  const left = clamp(x - width / 2, 4, view.size[0] - width - 4);
  context.beginPath();
  context.roundRect(left, y - 38, width, 24, 6);
  context.fillStyle = MARKER_COLOUR;
  context.fill();
  context.fillStyle = "white";
  context.fillText(caption, left + width / 2, y - 25);
};
