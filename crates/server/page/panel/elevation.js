// The elevation chart. Pointing at it marks that point on the map, and the reverse.

import { clearCursor, cursor, moveCursor } from "../cursor.js";
import { createElement } from "../dom.js";
import { formatDistance, formatElevation } from "../format.js";
import { clamp } from "../geo.js";
import { createSvgElement, createWithClass } from "./widgets.js";

/** @import { Route } from "../api.js" */

/** The minimum range of the vertical axis, so that a level route does not look hilly. */
const MIN_RANGE_M = 50;
/** An arrow key moves the cursor by this fraction of the route. */
const KEY_STEP_FRACTION = 0.02;

/** Moves the marker of the chart that is displayed. */
let renderMarker = () => {};
cursor.subscribe(() => renderMarker());

/** @type {(offsets: number[], offset: number) => void} */
function moveCursorToOffset(offsets, offset) {
  const nextIndex = offsets.findIndex((other) => other > offset);
  const index = clamp(nextIndex < 0 ? Infinity : nextIndex - 1, 0, offsets.length - 2);
  const fraction = (offset - offsets[index]) / (offsets[index + 1] - offsets[index]) || 0;
  moveCursor({ index, fraction: clamp(fraction, 0, 1) });
}

/**
 * Returns the SVG paths of the profile and of the area under it, with gaps at unknown elevations.
 * @type {(points: ([number, number] | undefined)[]) => SVGElement[]}
 */
function createPaths(points) {
  let [line, area] = ["", ""];
  points.forEach((point, index) => {
    if (!point) return;
    const [isFirst, isLast] = [!points[index - 1], !points[index + 1]];
    line += `${isFirst ? "M" : "L"}${point}`;
    area += `${isFirst ? `M${point[0]},100` : ""}L${point}${isLast ? "V100Z" : ""}`;
  });
  return [
    createSvgElement("path", { class: "area", d: area }),
    createSvgElement("path", { class: "line", d: line }),
  ];
}

/** @type {(plot: HTMLElement, offsets: number[]) => void} */
function addCursorListeners(plot, offsets) {
  const length = offsets[offsets.length - 1];
  plot.onpointerdown = plot.onpointermove = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    moveCursorToOffset(offsets, (length * (event.clientX - left)) / width);
  };
  // A finger leaves as soon as it is lifted, and the marker should stay to be read.
  plot.onpointerleave = (event) => event.pointerType === "touch" || clearCursor();
  plot.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const offset = cursor.value?.offset ?? 0;
    if (direction) moveCursorToOffset(offsets, offset + direction * KEY_STEP_FRACTION * length);
  };
}

/** @type {(route: Route) => HTMLElement[]} Returns nothing for a route without elevations. */
export function createElevationChart({ offsets, elevations_m = [], ascent_m, descent_m }) {
  const knownElevations = elevations_m.filter((elevation) => elevation !== null);
  const length = offsets[offsets.length - 1];
  if (knownElevations.length < 2 || !length) return [];
  const [min, max] = [Math.min, Math.max].map((select) =>
    knownElevations.reduce((a, b) => select(a, b)),
  );
  /** @type {(offset: number, elevation: number) => [number, number]} In percent of the plot. */
  const toPlotPoint = (offset, elevation) => [
    (100 * offset) / length,
    90 - (80 * (elevation - min)) / Math.max(max - min, MIN_RANGE_M),
  ];

  const points = elevations_m.map((elevation, index) =>
    elevation === null ? undefined : toPlotPoint(offsets[index], elevation),
  );
  const attributes = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  const marker = createElement("i");
  const plot = createWithClass(
    "div",
    "plot",
    createSvgElement("svg", attributes, ...createPaths(points)),
    marker,
  );
  Object.assign(plot, { tabIndex: 0, role: "slider", ariaLabel: "Elevation along the route" });
  Object.assign(plot, { ariaValueMin: "0", ariaValueMax: length.toFixed() });
  addCursorListeners(plot, offsets);

  const climb =
    typeof ascent_m === "number" && typeof descent_m === "number"
      ? `↑ ${formatElevation(ascent_m)} ↓ ${formatElevation(descent_m)}`
      : "Elevation is partly unknown";
  const readout = createElement("small");
  renderMarker = () => {
    const { offset = 0, elevation, caption } = cursor.value ?? {};
    marker.hidden = elevation === undefined;
    const [x, y] = toPlotPoint(offset, elevation ?? min);
    Object.assign(marker.style, { left: `${x}%`, top: `${y}%` });
    readout.textContent = caption ?? `${formatElevation(min)} to ${formatElevation(max)}`;
    plot.ariaValueNow = offset.toFixed();
    plot.ariaValueText = caption ?? formatDistance(offset);
  };
  renderMarker();
  const caption = createElement("figcaption", createElement("b", climb), readout);
  return [createWithClass("figure", "elevation", caption, plot)];
}
