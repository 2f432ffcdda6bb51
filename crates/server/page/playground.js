// The grid playground's entry point. Connects the controls, the scene, the server and the boards.

import { createElement, getElement } from "./dom.js";
import { Board } from "./playground/board.js";
import { Editor } from "./playground/editor.js";
import { formatFragment, parseFragment } from "./playground/fragment.js";
import { handleBoardKeys, handleUndoKeys } from "./playground/keyboard.js";
import { handlePointers } from "./playground/pointer.js";
import { Replay } from "./playground/replay.js";
import { COSTS, EXAMPLE_SCENE, hasMud, mapCosts } from "./playground/scene.js";
import { ALGORITHMS, SearchClient } from "./playground/search.js";
import { describeTrial } from "./playground/summary.js";

/** @import { Cost } from "./playground/scene.js" */
/** @import { SearchResult } from "./playground/search.js" */

const RANDOM_WALL_PROBABILITY = 0.22;

/** @type {(id: string) => HTMLInputElement} */
const getInput = (id) => /** @type {HTMLInputElement} */ (getElement(id));

const boards = ALGORITHMS.map((algorithm) => new Board(algorithm));
const editor = new Editor(parseFragment(location.hash) ?? EXAMPLE_SCENE, {
  onChange: updateScene,
  onCommit: saveScene,
});
const replay = new Replay(renderResult);
const client = new SearchClient(showResult, showFailure);
/** @type {SearchResult | undefined} The last result, which is shown until the next one arrives. */
let result;
/** Only the first result is animated unasked, so that an edit shows its effect at once. */
let shouldAutoplay = !matchMedia("(prefers-reduced-motion)").matches;

function updateScene() {
  const { scene } = editor;
  for (const board of boards) board.renderScene(scene);
  getInput("diagonals").checked = scene.moves === 8;
  getInput("remove-mud").disabled = !hasMud(scene);
  requestSearch();
}

/** Loads the scene from the URL. An invalid fragment is replaced by that of the current scene. */
function loadScene() {
  const scene = parseFragment(location.hash);
  if (scene) editor.commit(scene);
  else saveScene();
}

function saveScene() {
  history.replaceState(null, "", formatFragment(editor.scene));
  renderUndoButtons();
}

function renderUndoButtons() {
  getInput("undo").disabled = !editor.canUndo;
  getInput("redo").disabled = !editor.canRedo;
}

function requestSearch() {
  getElement("boards").ariaBusy = "true";
  getElement("failure").hidden = true;
  client.requestSearch(editor.scene);
}

/** @param {SearchResult | undefined} newResult Undefined if the request failed. */
function showResult(newResult) {
  result = newResult;
  getElement("boards").ariaBusy = "false";
  getElement("failure").hidden = result !== undefined;
  replay.load(Math.max(0, ...(result?.trials ?? []).map(({ settled }) => settled)));
  if (shouldAutoplay && result) replay.play();
  shouldAutoplay = false;
}

/** @param {string} message */
function showFailure(message) {
  getElement("failure-message").textContent = message;
  showResult(undefined);
}

/** @param {number} stepCount The number of settled cells that the replay has reached. */
function renderResult(stepCount) {
  for (const board of boards) {
    board.renderSummary(describeTrial(result, board.algorithmName, stepCount));
  }
}

/** @type {(id: string, getCost: (cost: Cost) => Cost) => void} */
function bindFillButton(id, getCost) {
  getElement(id).onclick = () => editor.commit(mapCosts(editor.scene, getCost));
}

for (const board of boards) getElement("boards").append(board.figure);
for (const { title, description } of ALGORITHMS) {
  getElement("algorithms").append(createElement("dt", title), createElement("dd", description));
}
handlePointers(boards, editor);
handleBoardKeys(boards, editor);
handleUndoKeys(editor);

getElement("brush").onchange = ({ target }) => {
  editor.brush = COSTS[/** @type {HTMLInputElement} */ (target).value];
};
getElement("undo").onclick = () => editor.undo();
getElement("redo").onclick = () => editor.redo();
getElement("retry").onclick = requestSearch;
getElement("diagonals").onchange = () =>
  editor.commit({ ...editor.scene, moves: getInput("diagonals").checked ? 8 : 4 });
bindFillButton("scatter", () =>
  Math.random() < RANDOM_WALL_PROBABILITY ? COSTS.wall : COSTS.open,
);
bindFillButton("remove-mud", (cost) => (cost === COSTS.mud ? COSTS.open : cost));
bindFillButton("clear", () => COSTS.open);
addEventListener("hashchange", loadScene);

renderUndoButtons();
updateScene();
