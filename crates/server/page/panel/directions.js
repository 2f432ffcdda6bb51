// A route's totals, alternatives, colours and steps.

import { hasProfiles } from "../catalog.js";
import { COLOUR_SCHEMES, splitByCategory } from "../colours.js";
import { cursor } from "../cursor.js";
import { createButton, createElement } from "../dom.js";
import { formatDistance, formatDuration } from "../format.js";
import { project } from "../geo.js";
import { downloadGpx } from "../gpx.js";
import { zoomToPoint } from "../map/framing.js";
import { result } from "../result.js";
import { getPlacedStops } from "../stops.js";
import { state, updateState } from "../store.js";
import { createElevationChart } from "./elevation.js";
import { getStopName } from "./stop-list.js";
import { createIcon, createLegend, createWithClass } from "./widgets.js";

/** @import { Maneuver, Route, Step } from "../api.js" */

/** @type {Record<string, string | undefined>} The icons that depend on a maneuver's type alone. */
const ICONS_BY_TYPE = {
  depart: "depart",
  arrive: "place",
  roundabout: "roundabout",
  rotary: "roundabout",
};

/** @type {(route: Route) => HTMLElement} */
function createTotals(route) {
  const { duration, distance, departure_time, arrival_time } = route;
  const saveRoute = () =>
    downloadGpx(
      route,
      getPlacedStops(state.value).map((stop) => ({ ...stop, name: getStopName(stop) })),
    );
  const downloadButton = createButton([createIcon("download"), "GPX"], saveRoute);
  downloadButton.ariaLabel = downloadButton.title = "Download GPX";
  // These are the local times at the stops, so they are not converted to the browser's time zone.
  const [departure, arrival] = [departure_time, arrival_time].map((time) => time?.slice(11, 16));
  return createWithClass(
    "div",
    "totals",
    createElement("h2", formatDuration(duration), createElement("small", formatDistance(distance))),
    downloadButton,
    createElement("p", ...(arrival ? [`Leave at ${departure}, arrive at ${arrival}`] : [])),
  );
}

/** @type {(routes: Route[], selectedRoute: Route) => HTMLElement} */
function createRouteList(routes, selectedRoute) {
  const buttons = routes.map((route, index) => {
    const content = [
      createElement("b", formatDuration(route.duration)),
      createElement("span", route.summary),
      createElement("small", formatDistance(route.distance)),
    ];
    return createButton(content, () => updateState({ route: index }), route === selectedRoute);
  });
  return createWithClass("div", "routes", ...buttons);
}

/** @type {(route: Route) => HTMLElement[]} */
function createColourControls(route) {
  const { colour } = state.value;
  /** @type {(key: string, title: string) => HTMLElement} */
  const createSchemeButton = (key, title) =>
    createButton([title], () => updateState({ colour: key }), key === colour);
  const buttons = [
    createSchemeButton("", "None"),
    ...[...COLOUR_SCHEMES].map(([key, { title }]) => createSchemeButton(key, title)),
  ];
  const entries = splitByCategory(route, colour).map((part) => ({
    ...part,
    note: formatDistance(part.distance),
  }));
  const schemeSwitch = createWithClass("div", "switch", ...buttons);
  return [createWithClass("div", "colours", "Colour by", schemeSwitch), createLegend(entries)];
}

/** @type {(maneuver: Maneuver) => SVGElement} A left turn is a mirrored right turn. */
function createManeuverIcon({ type, modifier = "straight" }) {
  const typeIcon = ICONS_BY_TYPE[type];
  const icon = createIcon(typeIcon ?? modifier.replace("left", "right").replace(" ", "-"));
  icon.classList.toggle("mirrored", !typeIcon && modifier.endsWith("left"));
  return icon;
}

/** @type {(step: Step) => HTMLElement} */
function createStep({ maneuver, distance }) {
  const content = [
    createManeuverIcon(maneuver),
    createElement("span", maneuver.instruction),
    createElement("small", distance ? formatDistance(distance) : ""),
  ];
  const showManeuver = () => {
    const point = project(maneuver.location);
    cursor.set({ point });
    zoomToPoint(point);
  };
  return createElement("li", createButton(content, showManeuver));
}

/** @type {(route: Route) => Node[]} */
export function createDirections(route) {
  const { routes = [] } = result.value;
  const steps = createWithClass("ol", "steps", ...route.steps.map(createStep));
  steps.lang = state.value.language || "en";
  return [
    createTotals(route),
    ...(routes.length > 1 ? [createRouteList(routes, route)] : []),
    ...createElevationChart(route),
    ...(hasProfiles(state.value) ? createColourControls(route) : []),
    steps,
  ];
}
