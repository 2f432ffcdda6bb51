// Exports a route as GPX. It is built as a DOM, so the serialiser escapes all names.

import { unproject } from "./geo.js";

/** @import { Route } from "./api.js" */
/** @import { Pair } from "./geo.js" */

const NAMESPACE = "http://www.topografix.com/GPX/1/1";

/** @type {(tag: string, children: (Node | string)[], attributes?: object) => Element} */
function createGpxElement(tag, children, attributes = {}) {
  const element = document.createElementNS(NAMESPACE, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  children.forEach((child) => element.append(child));
  return element;
}

/** @type {(name: string) => Element} XML has no escape for control characters. */
const createName = (name) => createGpxElement("name", [name.replace(/\p{Cc}/gu, " ")]);

/** @type {(tag: string, position: Pair, children: Node[]) => Element} */
const createPoint = (tag, [lon, lat], children) =>
  createGpxElement(tag, children, { lat: lat.toFixed(6), lon: lon.toFixed(6) });

/**
 * Saves `route` as a track, with a waypoint for each stop.
 * @type {(route: Route, stops: {position: Pair, name: string}[]) => void}
 */
export function downloadGpx(route, stops) {
  const waypoints = stops.map(({ position, name }) =>
    createPoint("wpt", position, [createName(name)]),
  );
  const trackPoints = route.line.map((point, index) => {
    const elevation = route.elevations_m?.[index]?.toString();
    const children = elevation ? [createGpxElement("ele", [elevation])] : [];
    return createPoint("trkpt", unproject(point), children);
  });
  const track = createGpxElement("trk", [
    createName(stops.map((stop) => stop.name).join(" – ")),
    createGpxElement("trkseg", trackPoints),
  ]);
  const root = createGpxElement("gpx", [...waypoints, track], {
    version: "1.1",
    creator: "wayline",
  });
  const text = `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(root)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "application/gpx+xml" }));
  Object.assign(document.createElement("a"), { href, download: "route.gpx" }).click();
  URL.revokeObjectURL(href);
}
