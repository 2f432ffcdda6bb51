// The current state, kept in step with the URL. Each edit is a history entry, so Back undoes it.

import { getMap } from "./catalog.js";
import { Observable } from "./observable.js";
import { formatState, parseState } from "./state.js";

/** @import { State } from "./state.js" */
/** @typedef {"drag" | "rules" | "vehicle" | "departure"} EditGroup */

/** Editing any other property produces new routes, so the selection resets to the best one. */
const DISPLAY_PROPERTIES = ["colour", "language"];

/** @returns {State} */
function readUrl() {
  const saved = parseState(location.hash);
  return { ...saved, map: getMap(saved).name };
}

export const state = new Observable(readUrl());
/** Set after the browser has moved to another history entry, and `state` has followed it. */
export const navigation = new Observable(undefined);

/** @type {EditGroup | undefined} */
let currentGroup;

/** Returns the number of edits that Back can undo without leaving the page. */
export const getUndoCount = () => Number(history.state?.undoCount ?? 0);

export const isDragging = () => currentGroup === "drag";

function writeUrl() {
  const fragment = formatState(state.value);
  if (fragment !== location.hash) history.replaceState({ undoCount: getUndoCount() }, "", fragment);
}

/**
 * Applies an edit. Consecutive edits of one `group` share a history entry, which is updated by the
 * next `saveView`, because browsers limit the rate of history updates.
 * @type {(change: Partial<State>, group?: EditGroup) => void}
 */
export function updateState(change, group) {
  if (formatState({ ...state.value, ...change }) === formatState(state.value)) return;
  const keepsRoute = Object.keys(change).every((key) => DISPLAY_PROPERTIES.includes(key));
  const next = { ...state.value, route: keepsRoute ? state.value.route : 0, ...change };
  if (!group || group !== currentGroup) {
    writeUrl();
    history.pushState({ undoCount: getUndoCount() + 1 }, "", formatState(next));
  }
  currentGroup = group;
  state.set(next);
}

/** Makes the next edit start a new history entry. */
export function endEditGroup() {
  if (!currentGroup) return;
  currentGroup = undefined;
  state.set(state.value);
}

/**
 * Records the viewport in the current history entry. It is not an edit, so nothing is notified.
 * @type {(view: number[], size: number[]) => void}
 */
export function saveView(view, size) {
  Object.assign(state.value, { view, size });
  writeUrl();
}

addEventListener("popstate", () => {
  currentGroup = undefined;
  state.set(readUrl());
  navigation.set(undefined);
});
