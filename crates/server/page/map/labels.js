// Place and street labels. They are laid out when the view is idle, and move with it until then.

import { getDistance, interpolate } from "../geo.js";
import { getRoadRank } from "./road-tiles.js";

/** @import { Place, Road, TileFeatures } from "../api.js" */
/** @import { Pair } from "../geo.js" */
/** @import { View } from "./view.js" */
/**
 * @typedef {{font: string, colour: string, padding: number}} Style
 * @typedef {{name: string, point: Pair, angle: number, style: Style}} Label
 * @typedef {Label & {maxWidth: number}} Candidate
 */

/** @type {(font: string, colour: string, padding: number) => Style} */
const createStyle = (font, colour, padding) => ({
  font: `${font} system-ui, sans-serif`,
  colour,
  padding,
});
const STREET_STYLE = createStyle("11.5px", "#454c57", 7);
const MINOR_PLACE_STYLE = createStyle("500 11.5px", "#6a7381", 14);
/** @type {Map<string, Style>} By kind of place, the most important first. */
const PLACE_STYLES = new Map([
  ["city", createStyle("700 15px", "#1c2430", 14)],
  ["town", createStyle("600 13px", "#2b3442", 14)],
  ["island", createStyle("italic 13px", "#566170", 14)],
  ["village", createStyle("500 12px", "#3d4654", 14)],
]);
/** The cell size of the collision grid, in pixels. No two labels share a cell. */
const CELL_SIZE = 7;
/** The minimum distance between two labels with the same name, in pixels. */
const MIN_REPEAT_DISTANCE = 380;
/** The minimum ratio of run length to label width. Below 1, as streets are split into short ways. */
const MIN_LENGTH_RATIO = 0.55;
/** The minimum offsets of a place label from a marker, in pixels. */
const MARKER_CLEARANCE = [50, 25];

/** @type {(point: Pair, markers: Pair[], view: View) => Pair} Lifts a label off a stop's marker. */
function avoidMarkers(point, markers, view) {
  const [x, y] = view.toPixel(point);
  const marker = markers
    .map(view.toPixel)
    .find(
      (pixel) =>
        Math.abs(pixel[0] - x) < MARKER_CLEARANCE[0] &&
        Math.abs(pixel[1] - y) < MARKER_CLEARANCE[1],
    );
  return marker ? view.toPoint([x, marker[1] - MARKER_CLEARANCE[1]]) : point;
}

/** @type {(places: Place[], markers: Pair[], view: View) => Candidate[]} */
function listPlaceCandidates(places, markers, view) {
  const styles = [...PLACE_STYLES.values(), MINOR_PLACE_STYLE];
  return places
    .filter((place) => view.contains(place.point))
    .map(({ name, kind, point }) => {
      const style = PLACE_STYLES.get(kind) ?? MINOR_PLACE_STYLE;
      return {
        name,
        point: avoidMarkers(point, markers, view),
        angle: 0,
        style,
        maxWidth: Infinity,
      };
    })
    .sort((a, b) => styles.indexOf(a.style) - styles.indexOf(b.style));
}

/** @type {(roads: Road[], view: View) => Candidate[]} */
const listStreetCandidates = (roads, view) =>
  roads
    .filter((road) => road.name)
    .flatMap((road) =>
      findStraightRuns(road.line.map(view.toPixel)).map(({ length, midpoint, angle }) => ({
        name: road.name,
        point: view.toPoint(midpoint),
        angle,
        style: STREET_STYLE,
        maxWidth: length / MIN_LENGTH_RATIO,
        rank: getRoadRank(road),
      })),
    )
    .filter((candidate) => view.contains(candidate.point))
    .sort((a, b) => a.rank - b.rank || b.maxWidth - a.maxWidth);

/**
 * Returns the cells of the collision grid that a label of `width` covers, with its padding.
 * @type {(label: Label, width: number, view: View) => number[]}
 */
function listCells({ point, angle, style: { padding } }, width, view) {
  const [[x, y], cos, sin] = [view.toPixel(point), Math.cos(angle), Math.sin(angle)];
  const cells = [];
  for (let along = -width / 2 - padding; along <= width / 2 + padding; along += CELL_SIZE) {
    for (let across = -padding; across <= padding; across += CELL_SIZE) {
      const column = Math.round((x + along * cos - across * sin) / CELL_SIZE);
      cells.push(column * 4096 + Math.round((y + along * sin + across * cos) / CELL_SIZE));
    }
  }
  return cells;
}

/**
 * Chooses labels that do not overlap, with priority for places.
 * @type {(context: CanvasRenderingContext2D, view: View, tiles: TileFeatures[], markers: Pair[]) =>
 *   {places: Label[], streets: Label[]}}
 */
export function layOutLabels(context, view, tiles, markers) {
  const places = tiles.flatMap((tile) => tile.places);
  const roads = tiles.flatMap((tile) => tile.roads);
  const candidates = [
    ...listPlaceCandidates(places, markers, view),
    ...listStreetCandidates(roads, view),
  ];
  const [labels, occupiedCells] = [/** @type {Label[]} */ ([]), new Set()];
  for (const candidate of candidates) {
    const { name, point, style, maxWidth } = candidate;
    const isRepeated = labels.some(
      (label) =>
        label.name === name && getDistance(label.point, point) * view.scale < MIN_REPEAT_DISTANCE,
    );
    if (isRepeated) continue;
    context.font = style.font;
    const { width } = context.measureText(name);
    if (width > maxWidth) continue;
    const cells = listCells(candidate, width, view);
    if (cells.some((cell) => occupiedCells.has(cell))) continue;
    cells.forEach((cell) => occupiedCells.add(cell));
    labels.push(candidate);
  }
  return {
    places: labels.filter((label) => label.style !== STREET_STYLE),
    streets: labels.filter((label) => label.style === STREET_STYLE),
  };
}

/** @type {(context: CanvasRenderingContext2D, view: View, labels: Label[]) => void} */
export function drawLabels(context, view, labels) {
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { strokeStyle: "#ffffffe0", lineWidth: 3, lineJoin: "round" });
  for (const { name, point, angle, style } of labels) {
    Object.assign(context, { font: style.font, fillStyle: style.colour });
    context.save();
    context.translate(...view.toPixel(point));
    context.rotate(angle);
    context.strokeText(name, 0, 0);
    context.fillText(name, 0, 0);
    context.restore();
  }
}

/**
 * Returns the nearly straight runs of a line of pixels.
 * @type {(line: Pair[]) => {length: number, midpoint: Pair, angle: number}[]}
 */
function findStraightRuns(line) {
  const runs = [];
  for (let first = 0, last = 1; last < line.length; first = last++) {
    let offset = getDistance(line[first], line[last]);
    while (last + 1 < line.length) {
      offset += getDistance(line[last], line[last + 1]);
      if (offset > getDistance(line[first], line[last + 1]) + 0.6) break;
      last++;
    }
    const [start, end] = [line[first], line[last]];
    const length = getDistance(start, end);
    const angle = Math.atan((end[1] - start[1]) / (end[0] - start[0]));
    if (length > 20) runs.push({ length, midpoint: interpolate(start, end, 0.5), angle });
  }
  return runs;
}
