// The time limit and the legend of an isochrone.

import { createButton } from "../dom.js";
import { formatDuration } from "../format.js";
import { fitResult } from "../map/framing.js";
import { BAND_COLOURS } from "../map/overlay.js";
import { getPlacedStops } from "../stops.js";
import { state, updateState } from "../store.js";
import { createLegend, createWithClass } from "./widgets.js";

/** @import { Band } from "../api.js" */

/** The selectable limits of the outermost band. */
const LIMITS_MINUTES = [3, 6, 15, 30, 60];

/** @param {number} reach */
function selectLimit(reach) {
  updateState({ reach });
  if (getPlacedStops(state.value).length) fitResult();
}

/** @type {(bands: Band[]) => Node[]} */
export function createReachControls(bands) {
  const buttons = LIMITS_MINUTES.map((reach) =>
    createButton([`${reach} min`], () => selectLimit(reach), reach === state.value.reach),
  );
  const entries = bands.map(({ minutes }, index) => ({
    colour: BAND_COLOURS[index],
    label: `Within ${formatDuration(60 * minutes)}`,
  }));
  return [createWithClass("div", "switch stretched", ...buttons), createLegend(entries)];
}
