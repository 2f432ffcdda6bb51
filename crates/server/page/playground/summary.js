// Decides what a board shows for one algorithm at one step of the replay.

import { hasMud } from "./scene.js";

/** @import { Cell } from "./scene.js" */
/** @import { SearchResult } from "./search.js" */
/**
 * @typedef {object} Summary
 * @property {"optimal" | "suboptimal" | "unreachable" | "incomplete"} outcome
 * @property {string} verdict The outcome, in words.
 * @property {string} [statistics]
 * @property {string} [notice] Text to show over the grid.
 * @property {Cell[]} [settledCells]
 * @property {Cell[]} [path]
 */

/** Equal costs differ by rounding errors if their steps are summed in different orders. */
const COST_TOLERANCE = 1e-6;

/** @type {(result: SearchResult, cost: number) => Summary} */
function compareCost({ scene, trials }, cost) {
  const minCost = Math.min(...trials.map((trial) => trial.cost ?? Infinity));
  if (cost - minCost < COST_TOLERANCE) return { outcome: "optimal", verdict: "Best path" };
  // With mud, a path of higher cost may have fewer steps.
  const adjective = hasMud(scene) ? "costlier" : "longer";
  const excessPercent = Math.max(Math.round((cost / minCost - 1) * 100), 1);
  return { outcome: "suboptimal", verdict: `${excessPercent}% ${adjective} path` };
}

/**
 * Describes the trial of `algorithmName` after it has settled at most `stepCount` cells.
 * @type {(result: SearchResult | undefined, algorithmName: string, stepCount: number) => Summary}
 */
export function describeTrial(result, algorithmName, stepCount) {
  if (!result) return { outcome: "incomplete", verdict: "No result" };
  const trial = result.trials.find(({ algorithm }) => algorithm === algorithmName);
  if (!trial) {
    const notice = hasMud(result.scene)
      ? "Needs equal cell costs. Remove the mud."
      : "The server did not run this search.";
    return { outcome: "incomplete", verdict: "Cannot run", notice };
  }

  const { cost, path, explored, settled } = trial;
  const settledCells = explored.slice(0, stepCount);
  const progress = { settledCells, statistics: `${settledCells.length} settled` };
  if (stepCount < settled) return { ...progress, outcome: "incomplete", verdict: "Searching…" };
  if (cost === null) {
    const notice = "Walls separate A from B.";
    return { ...progress, outcome: "unreachable", verdict: "No path", notice };
  }
  const statistics = `${progress.statistics}, cost ${cost.toFixed(1)}`;
  return { ...compareCost(result, cost), settledCells, statistics, path };
}
