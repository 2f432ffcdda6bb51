// One card for each search algorithm, which compares its work and its route with the others'.

import { getMap } from "../catalog.js";
import { createButton, createElement } from "../dom.js";
import { formatDistance, formatDuration } from "../format.js";
import { drawRoute, drawSettled, ROUTE_COLOUR } from "../map/overlay.js";
import { restartReplay } from "../map/renderer.js";
import { View } from "../map/view.js";
import { getSelectedTrial } from "../result.js";
import { DESTINATION_COLOUR, ORIGIN_COLOUR } from "../stops.js";
import { state, updateState } from "../store.js";
import { createLegend, createWithClass } from "./widgets.js";

/** @import { Trial } from "../api.js" */
/** @import { Pair } from "../geo.js" */
/** @typedef {{title: string, description: string, absenceReason?: string}} Algorithm */

/** @type {Record<string, Algorithm>} */
const ALGORITHMS = {
  dijkstra: { title: "Dijkstra", description: "Spreads evenly in all directions." },
  astar: { title: "A*", description: "Guided by the straight line to the end." },
  "astar x2": { title: "Weighted A*", description: "Trusts that line twice as much." },
  greedy: { title: "Greedy", description: "Follows that line, whatever the road." },
  "bidirectional-astar": {
    title: "Bidirectional A*",
    description: "From both ends, guided by a hierarchy.",
  },
  ch: {
    title: "Hierarchy",
    description: "Uses shortcuts stored in the map.",
    absenceReason:
      "Cannot run: its shortcuts are valid only for the map as it was built, without closures, options or another profile.",
  },
  cch: {
    title: "Customizable hierarchy",
    description: "Uses shortcuts that adapt to any costs.",
    absenceReason: "Not needed yet: it takes over when you close a road or change an option.",
  },
};
/** The minimum cost of entering a private or destination-only road. */
const MIN_PENALTY = 100_000;
/** @type {Pair} In canvas pixels, at twice the displayed size. */
const THUMBNAIL_SIZE = [192, 152];

/** @type {(trial: Trial, view: View) => HTMLElement} */
function createThumbnail(trial, view) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = view.size;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  drawRoute(context, view, trial.line, 2.5);
  drawSettled(context, view, trial, 1, 2);
  return canvas;
}

/**
 * Compares minutes and kilometres, because a cost includes penalties that mean nothing to a user.
 * @type {(trial: Trial, best: Trial) => HTMLElement}
 */
function createComparison(trial, best) {
  if (trial.excess === 0) return createWithClass("em", "best", "best route");
  const [delay, detour] = [trial.duration - best.duration, trial.distance - best.distance];
  const differences = [
    ...(delay >= 1 ? [`+${formatDuration(delay)}`] : []),
    ...(detour >= 1 ? [`+${formatDistance(detour)}`] : []),
  ];
  return createWithClass("em", "worse", differences.join(", ") || "less suitable roads");
}

/** @type {(trial: Trial, best: Trial, view: View) => HTMLElement} */
function createCard(trial, best, view) {
  const { algorithm, settled, time, duration, distance } = trial;
  const { title, description } = ALGORITHMS[algorithm];
  const milliseconds = Number((time * 1000).toPrecision(2));
  const totals = `${formatDuration(duration)}, ${formatDistance(distance)} `;
  const content = [
    createThumbnail(trial, view),
    createElement("b", title),
    createElement("small", description),
    createElement("span", `${settled.toLocaleString("en")} settled in ${milliseconds} ms`),
    createElement("span", totals, createComparison(trial, best)),
  ];
  const selectTrial = () => {
    updateState({ explore: algorithm });
    restartReplay();
  };
  return createButton(content, selectTrial, trial === getSelectedTrial());
}

/** @type {(algorithm: Algorithm) => HTMLElement} */
const createAbsentCard = ({ title, absenceReason = "Cannot run on this map." }) => {
  const reason =
    getMap(state.value).index === "ch"
      ? absenceReason
      : "Cannot run: this map was built without its shortcuts.";
  return createWithClass(
    "div",
    "absent",
    createElement("b", title),
    createElement("small", reason),
  );
};

/** @param {Trial} best */
function createExplanation(best) {
  const { stops, departure } = state.value;
  const sentences = [
    "A search settles a piece of road when it has chosen the way to it. Fewer settled means less work.",
    ...(stops.length > 2 ? ["Only the first and last stops are used."] : []),
    ...(departure ? ["The departure time is not used."] : []),
    ...(best.weight >= MIN_PENALTY && best.distance < MIN_PENALTY / 2
      ? ["This route must use a restricted road, so most searches first try all the others."]
      : []),
  ];
  return [
    createWithClass("p", "note", sentences.join(" ")),
    createLegend([
      { colour: ORIGIN_COLOUR, label: "Settled from the start" },
      { colour: DESTINATION_COLOUR, label: "From the end" },
      { colour: ROUTE_COLOUR, label: "Route" },
    ]),
  ];
}

/** @type {(trials: Trial[]) => Node[]} */
export function createTrialCards(trials) {
  // All cards share one view, so that the search spaces are drawn at the same scale.
  const view = new View();
  view.size = THUMBNAIL_SIZE;
  view.fit(
    trials.flatMap((trial) => [trial.line, ...trial.sides].flat()),
    { top: 8, bottom: 8, side: 8 },
  );
  const best = trials.find((trial) => trial.excess === 0) ?? trials[0];
  const cards = Object.entries(ALGORITHMS).map(([name, algorithm]) => {
    const trial = trials.find((candidate) => candidate.algorithm === name);
    return trial ? createCard(trial, best, view) : createAbsentCard(algorithm);
  });
  return [...createExplanation(best), createWithClass("div", "trials", ...cards)];
}
