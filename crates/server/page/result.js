// The server's answer for the current state, which is requested whenever the state changes.

import { runQuery } from "./api.js";
import { RequestError } from "./http.js";
import { describeError, describeRulesError } from "./messages.js";
import { Observable, observe } from "./observable.js";
import { buildQuery } from "./query.js";
import { getPlacedStops } from "./stops.js";
import { isDragging, state } from "./store.js";

/** @import { Query, Reply } from "./api.js" */
/** @import { PlacedStop } from "./stops.js" */
/**
 * @typedef {object} Outcome
 * @property {PlacedStop[]} [stops] The stops that `waypoints` belong to.
 * @property {string} [error]
 * @property {boolean} [canRetry]
 * @property {string} [rulesError]
 * @typedef {Reply & Outcome} Result
 */

export const result = new Observable(/** @type {Result} */ ({}));
export const isLoading = new Observable(false);

/** @type {Query | undefined} The most recently sent query. */
let lastQuery;
let request = new AbortController();

export function getSelectedRoute() {
  const { routes } = result.value;
  return routes?.[state.value.route] ?? routes?.[0];
}

export function getSelectedTrial() {
  const { trials } = result.value;
  return trials?.find((trial) => trial.algorithm === state.value.explore) ?? trials?.[0];
}

/** @type {(query: Query, signal: AbortSignal) => Promise<Result>} */
async function fetchResult(query, signal) {
  const [stops, hasRules] = [getPlacedStops(state.value), state.value.rules !== ""];
  try {
    return { ...(await runQuery(query, signal)), stops };
  } catch (error) {
    if (signal.aborted) return {};
    if (!(error instanceof RequestError)) throw error;
    const rulesError = hasRules && describeRulesError(error);
    // Half-typed rules are often invalid, so the previous route stays until they are valid again.
    if (rulesError) return { ...result.value, error: "", warnings: [], rulesError };
    return { error: describeError(error, stops), canRetry: error.isTransient };
  }
}

/** Sends the query for the current state, and aborts any earlier one. */
export async function reloadResult() {
  request.abort();
  const { signal } = (request = new AbortController());
  const query = buildQuery(state.value);
  if (query?.service !== lastQuery?.service) result.set({});
  lastQuery = query;
  isLoading.set(query !== undefined);
  if (!query) return;
  const next = await fetchResult(query, signal);
  if (signal.aborted) return;
  result.set(next);
  isLoading.set(false);
  refreshResult();
}

function refreshResult() {
  // If each frame of a drag aborted the pending request, no route would show until its end.
  if (isLoading.value && isDragging()) return;
  if (JSON.stringify(buildQuery(state.value)) !== JSON.stringify(lastQuery)) reloadResult();
}

observe([state], refreshResult);
addEventListener("online", () => result.value.canRetry && reloadResult());
