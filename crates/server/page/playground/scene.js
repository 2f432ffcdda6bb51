// The scene: the grid, its endpoints and the allowed moves. It is immutable, and it is also the
// body of a `/grid` request. An endpoint is never on a wall.

/**
 * @typedef {[number, number]} Cell A column and a row.
 * @typedef {number | null} Cost A wall is null.
 * @typedef {"from" | "to"} Endpoint
 * @typedef {{costs: Cost[][], from: Cell, to: Cell, moves: number}} Scene
 */

/** Few enough cells to draw on with a finger when two boards share a phone's width. */
export const [COLUMN_COUNT, ROW_COUNT] = [24, 18];
/** @type {Record<string, Cost>} */
export const COSTS = { open: 1, mud: 5, wall: null };
/** @type {Endpoint[]} */
export const ENDPOINTS = ["from", "to"];

/** @type {(getCost: (cell: Cell) => Cost) => Cost[][]} */
export const buildCosts = (getCost) =>
  Array.from({ length: ROW_COUNT }, (_, y) =>
    Array.from({ length: COLUMN_COUNT }, (_, x) => getCost([x, y])),
  );

/** @type {Scene} A U-shaped wall that opens towards the start, which misleads a greedy search. */
export const EXAMPLE_SCENE = {
  costs: buildCosts(([x, y]) => {
    const isInBoundingBox = x >= 8 && x <= 16 && y >= 3 && y <= 14;
    return isInBoundingBox && (x === 16 || y === 3 || y === 14) ? COSTS.wall : COSTS.open;
  }),
  from: [3, 9],
  to: [21, 8],
  moves: 8,
};

/** @type {(left: Cell, right: Cell) => boolean} */
const isSameCell = (left, right) => left[0] === right[0] && left[1] === right[1];

/** @type {(left: Scene, right: Scene) => boolean} */
export const isSameScene = (left, right) =>
  left.moves === right.moves &&
  ENDPOINTS.every((endpoint) => isSameCell(left[endpoint], right[endpoint])) &&
  left.costs.every((row, y) => row.every((cost, x) => cost === right.costs[y][x]));

/** @type {(cell: Cell) => Cell} Returns the cell of the grid that is nearest to `cell`. */
export const clampCell = ([x, y]) => [
  Math.min(Math.max(x, 0), COLUMN_COUNT - 1),
  Math.min(Math.max(y, 0), ROW_COUNT - 1),
];

/** @type {(scene: Scene, cell: Cell) => boolean} False for a wall, and outside the grid. */
export const isPassable = ({ costs }, [x, y]) => typeof costs[y]?.[x] === "number";

/** @type {(scene: Scene, cost: Cost) => Cell[]} */
export const findCells = ({ costs }, cost) =>
  costs.flatMap((row, y) =>
    row.flatMap((cellCost, x) => (cellCost === cost ? [/** @type {Cell} */ ([x, y])] : [])),
  );

/** @type {(scene: Scene) => boolean} */
export const hasMud = (scene) => findCells(scene, COSTS.mud).length > 0;

/**
 * Replaces each cost with the result of `getCost`. An endpoint gets an open cell instead of a wall.
 * @type {(scene: Scene, getCost: (cost: Cost, cell: Cell) => Cost) => Scene}
 */
export const mapCosts = (scene, getCost) => ({
  ...scene,
  costs: buildCosts((cell) => {
    const cost = getCost(scene.costs[cell[1]][cell[0]], cell);
    const isEndpoint = ENDPOINTS.some((endpoint) => isSameCell(scene[endpoint], cell));
    return isEndpoint && cost === COSTS.wall ? COSTS.open : cost;
  }),
});

/** @type {(scene: Scene, cells: Cell[], brush: Cost) => Scene} */
export const paintCells = (scene, cells, brush) =>
  mapCosts(scene, (cost, cell) => (cells.some((other) => isSameCell(other, cell)) ? brush : cost));

/**
 * Moves `endpoint` to `cell`, unless that is a wall or the other endpoint.
 * @type {(scene: Scene, endpoint: Endpoint, cell: Cell) => Scene}
 */
export const moveEndpoint = (scene, endpoint, cell) =>
  isPassable(scene, cell) && !ENDPOINTS.some((other) => isSameCell(scene[other], cell))
    ? { ...scene, [endpoint]: cell }
    : scene;

/**
 * Returns the cells of the line from `start` to `end`, inclusive.
 * @type {(start: Cell, end: Cell) => Cell[]}
 */
export function rasterizeLine([startX, startY], [endX, endY]) {
  const stepCount = Math.max(Math.abs(endX - startX), Math.abs(endY - startY), 1);
  return Array.from({ length: stepCount + 1 }, (_, step) => [
    Math.round(startX + ((endX - startX) * step) / stepCount),
    Math.round(startY + ((endY - startY) * step) / stepCount),
  ]);
}
