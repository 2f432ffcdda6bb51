// Converts between a scene and a URL fragment, such as `#from=3,9&to=20,8&moves=8&cells=9ow422o`.
// `cells` is run-length encoded in row-major order. A run's length is omitted if it is 1.

import { COLUMN_COUNT, COSTS, ROW_COUNT, buildCosts, isPassable } from "./scene.js";

/** @import { Cost, Scene } from "./scene.js" */

/** @type {Record<string, Cost>} */
const COSTS_BY_LETTER = { o: COSTS.open, m: COSTS.mud, w: COSTS.wall };
/** A run's length has at most 3 digits, which bounds the size of the decoded string. */
const FRAGMENT_PATTERN =
  /^#from=(\d+),(\d+)&to=(\d+),(\d+)&moves=([48])&cells=((?:\d{0,3}[omw]){1,999})$/;

/** @type {(cost: Cost) => string | undefined} */
const getLetter = (cost) =>
  Object.keys(COSTS_BY_LETTER).find((letter) => COSTS_BY_LETTER[letter] === cost);

/** @type {(scene: Scene) => string} */
export function formatFragment({ costs, from, to, moves }) {
  const letters = costs.flat().map(getLetter).join("");
  const runs = letters.replace(/(.)\1+/g, (run, letter) => `${run.length}${letter}`);
  return `#from=${from}&to=${to}&moves=${moves}&cells=${runs}`;
}

/** @type {(fragment: string) => Scene | undefined} Returns undefined if `fragment` is invalid. */
export function parseFragment(fragment) {
  const match = FRAGMENT_PATTERN.exec(fragment);
  if (!match) return undefined;
  const [fromX, fromY, toX, toY, moves] = match.slice(1, 6).map(Number);
  const letters = match[6].replace(/(\d+)(.)/g, (_, length, letter) => letter.repeat(length));
  if (letters.length !== COLUMN_COUNT * ROW_COUNT) return undefined;
  const costs = buildCosts(([x, y]) => COSTS_BY_LETTER[letters[y * COLUMN_COUNT + x]]);
  /** @type {Scene} */
  const scene = { costs, from: [fromX, fromY], to: [toX, toY], moves };
  return isPassable(scene, scene.from) && isPassable(scene, scene.to) ? scene : undefined;
}
