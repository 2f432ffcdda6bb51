// The tool that decides what a click on the map does. With none, a click sets a stop.

import { Observable } from "../observable.js";
import { state } from "../store.js";

/** @import { Pair } from "../geo.js" */
/**
 * @typedef {object} Tool
 * @property {"" | "draw" | "close"} name
 * @property {Pair[]} corners The corners of the area that is being drawn.
 * @property {string} [failure] Why the last click had no effect.
 */

export const tool = new Observable(/** @type {Tool} */ ({ name: "", corners: [] }));

/** @type {(name: Tool["name"]) => void} */
export const selectTool = (name) => tool.set({ name, corners: [] });

state.subscribe(() => selectTool(""));
