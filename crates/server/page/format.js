// Formats quantities and names for display.

/** @import { Pair } from "./geo.js" */

/** @type {(metres: number) => string} */
export const formatDistance = (metres) =>
  metres < 999.5 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;

/** @type {(seconds: number) => string} */
export const formatDuration = (seconds) => {
  const minutes = Math.round(seconds / 60);
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
};

/** @type {(metres: number) => string} */
export const formatElevation = (metres) => `${Math.round(metres).toLocaleString("en")} m`;

/** @type {(position: Pair) => string} The latitude is first, as in other map applications. */
export const formatPosition = ([lon, lat]) => `${lat.toFixed(5)}, ${lon.toFixed(5)}`;

/** @type {(text: string) => string} */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(identifier: string) => string} Turns `road-bike` into `Road bike`. */
export const formatIdentifier = (identifier) => capitalise(identifier.replace(/[-_]/g, " "));
