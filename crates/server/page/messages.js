// Describes the server's errors, whose own messages name API options, in terms of the page.

import { capitalise, formatDistance } from "./format.js";

/** @import { ErrorCause, RequestError } from "./http.js" */
/** @import { PlacedStop } from "./stops.js" */

/** @type {(cause: ErrorCause) => string} Completes "a road that …". */
function describeLimit({ limit, max_value }) {
  if (limit === "turn") return "has a turn restriction for this vehicle";
  if (limit === "hazmat") return "is closed to hazardous materials";
  if (limit === "axle_load") return `has an axle load limit of ${max_value} t`;
  if (limit === "access") return "is closed to heavy goods vehicles of this weight or size";
  return `has a ${limit} limit of ${max_value} ${limit === "weight" ? "t" : "m"}`;
}

/** @type {(error: RequestError, stops: PlacedStop[]) => string} */
export function describeError({ message, serverCause: cause }, stops) {
  const index = cause?.coordinate ?? cause?.leg ?? 0;
  const [label, nextLabel] = [stops[index]?.label, stops[index + 1]?.label];
  const outsideMessage = `Point ${label} is outside this map. Move it onto a road.`;
  switch (cause?.type) {
    case "InvalidCoordinate":
    case "SwappedCoordinate":
      return outsideMessage;
    case "OffMap":
      if (!cause.distance) return outsideMessage;
      return `Point ${label} is ${formatDistance(cause.distance)} from any road. Move it nearer to one.`;
    case "InAvoidedArea":
      return `Point ${label} is inside an avoided area. Move it, or remove the area.`;
    case "OnClosedRoad":
      return `Point ${label} is on a road that is closed, avoided or too small for the vehicle. Move it, or undo that change.`;
    case "VehicleLimit":
      return `Point ${label} is beyond a road that ${describeLimit(cause)}. Move it, or change the vehicle under Options.`;
    case "NoRoute":
      return `There is no route from point ${label} to point ${nextLabel}. Move one of them, reopen a road, or avoid less.`;
    case "ClosedAtTime":
      return "The roads that lead there are closed at this time. Choose another departure time.";
    default:
      return message;
  }
}

/**
 * Returns the message of an error in the rules, or undefined for an error with another cause.
 * @type {(error: RequestError) => string | undefined}
 */
export function describeRulesError({ message, serverCause }) {
  // A route's cost overflows if a rule has too large a `cost_factor`.
  if (serverCause?.type !== "InvalidProfile" && serverCause?.type !== "Overflow") return undefined;
  return capitalise(message.replace(/^cannot use the profile in the request: /i, ""));
}
