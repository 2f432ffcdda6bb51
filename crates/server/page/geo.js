// Geometry helpers. A position is [lon, lat]. A point is [x, y] in Web Mercator, scaled to [0, 1].

/** @typedef {[number, number]} Pair */

const EQUATOR_LENGTH_M = 40_030_000;

/** @type {(position: Pair) => Pair} */
export const project = ([lon, lat]) => [
  (lon + 180) / 360,
  0.5 - Math.asinh(Math.tan((clamp(lat, -85, 85) * Math.PI) / 180)) / (2 * Math.PI),
];

/** @type {(point: Pair) => Pair} */
export const unproject = ([x, y]) => [
  Number((x * 360 - 180).toFixed(6)),
  Number(((Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) * 180) / Math.PI).toFixed(6)),
];

/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.min(max, Math.max(min, value));

/** @type {(a: Pair, b: Pair) => number} */
export const getDistance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * Returns the minimum and maximum corners of the bounding box of `points`.
 * @type {(points: Pair[]) => [Pair, Pair]}
 */
export const getBounds = (points) => {
  /** @type {(select: (a: number, b: number) => number) => Pair} */
  const getCorner = (select) => points.reduce((a, b) => [select(a[0], b[0]), select(a[1], b[1])]);
  return [getCorner(Math.min), getCorner(Math.max)];
};

/**
 * Decodes a polyline6 string into projected points.
 * @type {(polyline: string) => Pair[]}
 */
export const decodePolyline = (polyline) => {
  let offset = 0;
  const readDelta = () => {
    let zigzag = 0;
    for (let shift = 0, chunk = 32; chunk >= 32; shift += 5) {
      chunk = polyline.charCodeAt(offset++) - 63;
      zigzag |= (chunk & 31) << shift;
    }
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };
  const points = [];
  for (let lat = 0, lon = 0; offset < polyline.length;) {
    lat += readDelta();
    lon += readDelta();
    points.push(project([lon / 1e6, lat / 1e6]));
  }
  return points;
};

/** @type {(path: CanvasPath, points: Pair[]) => void} */
export const addPolyline = (path, points) =>
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));

/** @type {(a: Pair, b: Pair, fraction: number) => Pair} */
export const interpolate = (a, b, fraction) => [
  a[0] + fraction * (b[0] - a[0]),
  a[1] + fraction * (b[1] - a[1]),
];

/**
 * Returns the ground distance between two nearby points.
 * @type {(a: Pair, b: Pair) => number}
 */
export const getMetres = (a, b) =>
  (getDistance(a, b) * EQUATOR_LENGTH_M) / Math.cosh(Math.PI * (1 - a[1] - b[1]));

/**
 * The point of a line that is nearest to a target, at `fraction` of the segment at `index`.
 * @typedef {{point: Pair, distance: number, index: number, fraction: number}} Projection
 */

/** @type {(line: Pair[], target: Pair) => Projection} */
export const projectOntoLine = (line, target) => {
  let nearest = { point: line[0], distance: Infinity, index: 0, fraction: 0 };
  for (let index = 0; index + 1 < line.length; index++) {
    const [a, b] = [line[index], line[index + 1]];
    const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
    const dotProduct = (target[0] - a[0]) * dx + (target[1] - a[1]) * dy;
    const fraction = clamp(dotProduct / (dx * dx + dy * dy) || 0, 0, 1);
    const point = interpolate(a, b, fraction);
    const distance = getDistance(point, target);
    if (distance < nearest.distance) nearest = { point, distance, index, fraction };
  }
  return nearest;
};

/**
 * Returns the items whose line is within `maxDistance` of `target`, nearest first.
 * @type {<T extends {line: Pair[]}>(items: T[], target: Pair, maxDistance: number) =>
 *   (Projection & {item: T})[]}
 */
export const findNearbyLines = (items, target, maxDistance) =>
  items
    .map((item) => ({ item, ...projectOntoLine(item.line, target) }))
    .filter(({ distance }) => distance <= maxDistance)
    .sort((a, b) => a.distance - b.distance);
