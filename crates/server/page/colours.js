// The schemes that colour a route by an attribute of its roads.

/** @import { Detail, Route } from "./api.js" */
/** @import { Pair } from "./geo.js" */
/**
 * @typedef {{label: string, colour: string}} Category
 * @typedef {Category & {matches: (value: string | number) => boolean}} Rule
 * @typedef {{title: string, detail: string, rules: Rule[]}} Scheme
 * @typedef {Category & {lines: Pair[][], distance: number}} RoutePart
 */

const UNKNOWN = { label: "Not mapped", colour: "#59626f" };

/** @type {(label: string, colour: string, pattern: RegExp) => Rule} */
const createSurfaceRule = (label, colour, pattern) => ({
  label,
  colour,
  matches: (surface) => pattern.test(String(surface)),
});

/** @type {(label: string, colour: string, maxKmh: number) => Rule} */
const createSpeedRule = (label, colour, maxKmh) => ({
  label: `${label} km/h`,
  colour,
  matches: (limit) => (limit === "none" ? Infinity : Number(limit)) <= maxKmh,
});

/** @type {Map<string, Scheme>} The first rule of a scheme that matches applies. */
export const COLOUR_SCHEMES = new Map(
  Object.entries({
    surface: {
      title: "Surface",
      detail: "surface",
      rules: [
        createSurfaceRule("Paved", "#1f5eea", /^(asphalt|paved|concrete|chipseal|paving_stones)/),
        createSurfaceRule("Cobbles", "#b5359c", /sett|cobblestone|brick/),
        createSurfaceRule("Gravel", "#e39b00", /gravel|compacted|pebblestone|unpaved/),
        createSurfaceRule("Natural", "#8a4b1d", /dirt|earth|ground|grass|mud|sand|rock/),
        createSurfaceRule("Other", "#0e9aa7", /^/),
      ],
    },
    speed: {
      title: "Speed limit",
      detail: "@maxspeed_kmh",
      rules: [
        createSpeedRule("≤ 30", "#0e9aa7", 30),
        createSpeedRule("31–50", "#1f5eea", 50),
        createSpeedRule("51–70", "#e39b00", 70),
        createSpeedRule("71–90", "#e2561b", 90),
        createSpeedRule("> 90", "#a3134f", Infinity),
      ],
    },
  }),
);

/**
 * Groups the sections of `route` by category. Returns no parts if it lacks the scheme's details.
 * @type {(route: Route, schemeKey: string) => RoutePart[]}
 */
export function splitByCategory({ line, offsets, details }, schemeKey) {
  const scheme = COLOUR_SCHEMES.get(schemeKey);
  if (!scheme) return [];
  /** @type {(detail: Detail) => Category} */
  const getCategory = ([, , value]) =>
    scheme.rules.find((rule) => value !== null && rule.matches(value)) ?? UNKNOWN;
  return [...scheme.rules, UNKNOWN].flatMap((category) => {
    const sections = details?.[scheme.detail]?.filter((detail) => getCategory(detail) === category);
    if (!sections?.length) return [];
    return {
      ...category,
      lines: sections.map(([first, last]) => line.slice(first, last + 1)),
      distance: sections.reduce((sum, [first, last]) => sum + offsets[last] - offsets[first], 0),
    };
  });
}
