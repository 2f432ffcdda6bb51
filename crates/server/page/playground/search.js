// The client for `/grid`, which searches a scene with each algorithm.

import { RequestError, postJson } from "../http.js";

/** @import { Cell, Scene } from "./scene.js" */
/**
 * @typedef {{name: string, title: string, description: string}} Algorithm
 * @typedef {{algorithm: string, cost: number | null, path: Cell[], settled: number,
 *   explored: Cell[]}} Trial `cost` is null if there is no path.
 * @typedef {{scene: Scene, trials: Trial[]}} SearchResult An algorithm that cannot run has no trial.
 */

/** @type {Algorithm[]} */
export const ALGORITHMS = [
  { name: "dijkstra", title: "Dijkstra", description: "Searches equally in all directions." },
  { name: "astar", title: "A*", description: "Favours cells that lead towards B." },
  { name: "greedy", title: "Greedy", description: "Heads for B, and may miss the best path." },
  {
    name: "jps",
    title: "Jump Point Search",
    description: "A* that settles only the cells where a path may turn.",
  },
];
const RETRY_DELAY_MS = 5000;

export class SearchClient {
  #controller = new AbortController();
  #retryTimerId = 0;
  #onResult;
  #onFailure;

  /**
   * @param {(result: SearchResult) => void} onResult
   * @param {(message: string) => void} onFailure
   */
  constructor(onResult, onFailure) {
    this.#onResult = onResult;
    this.#onFailure = onFailure;
  }

  /**
   * Aborts the previous request, so that a hung one delays nothing. After a transient failure,
   * repeats the request until it succeeds or is superseded.
   * @param {Scene} scene
   */
  async requestSearch(scene) {
    clearTimeout(this.#retryTimerId);
    this.#controller.abort();
    const { signal } = (this.#controller = new AbortController());
    try {
      const { trials } = await postJson("grid", scene, signal);
      if (!signal.aborted) this.#onResult({ scene, trials });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof RequestError)) throw error;
      if (!error.isTransient) return this.#onFailure(error.message);
      this.#retryTimerId = setTimeout(() => this.requestSearch(scene), RETRY_DELAY_MS);
      this.#onFailure(`${error.message} Retrying automatically.`);
    }
  }
}
