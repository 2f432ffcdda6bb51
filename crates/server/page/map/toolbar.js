// The buttons, the hint and the attribution that lie over the map.

import { catalog } from "../catalog.js";
import { getElement } from "../dom.js";
import { observe } from "../observable.js";
import { getNextStop } from "../stops.js";
import { getUndoCount, state } from "../store.js";
import { fitResult, moveView } from "./framing.js";
import { finishArea } from "./input.js";
import { hasTileFailure, view } from "./renderer.js";
import { selectTool, tool } from "./tool.js";

const TOOL_NAMES = /** @type {const} */ (["close", "draw"]);
const CLICK = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";

function getHint() {
  const { name, corners, failure } = tool.value;
  if (name === "close") return failure ?? `${CLICK} the road to close.`;
  if (name === "draw")
    return `${CLICK} ${corners.length ? "the next" : "each"} corner of the area.`;
  if (hasTileFailure.value) return "Part of the map did not load. Trying again…";
  const { position, index, label } = getNextStop(state.value);
  if (position) return "";
  if (state.value.reach) return `${CLICK} the map to see what is in reach from there.`;
  const isLast = index === state.value.stops.length - 1;
  const role = index === 0 ? "the start" : isLast ? "the destination" : `stop ${label}`;
  return `${CLICK} the map to set ${role}, or search for it.`;
}

function renderToolbar() {
  const { name, corners, failure } = tool.value;
  TOOL_NAMES.forEach((id) => (getElement(id).ariaPressed = String(id === name)));
  getElement("undo").toggleAttribute("disabled", !getUndoCount() && !corners.length);
  getElement("finish").hidden = corners.length < 3;
  getElement("cancel").hidden = !name;
  const [hintElement, hint] = [getElement("hint"), getHint()];
  // A screen reader announces every write to a live region, even of the same text.
  if (hintElement.textContent !== hint) hintElement.textContent = hint;
  hintElement.classList.toggle("failure", failure !== undefined);
}

function undo() {
  const { corners } = tool.value;
  if (corners.length) tool.set({ ...tool.value, corners: corners.slice(0, -1) });
  else history.back();
}

for (const name of TOOL_NAMES) {
  getElement(name).onclick = () => selectTool(tool.value.name === name ? "" : name);
}
getElement("undo").onclick = undo;
getElement("finish").onclick = finishArea;
getElement("cancel").onclick = () => selectTool("");
getElement("zoom-in").onclick = () => moveView(view.centrePixel, view.centrePixel, 1);
getElement("zoom-out").onclick = () => moveView(view.centrePixel, view.centrePixel, -1);
getElement("fit").onclick = fitResult;
getElement("background-attribution").textContent = catalog.background?.attribution ?? "";
addEventListener("keydown", (event) => event.key === "Escape" && selectTool(""));
observe([state, tool, hasTileFailure], renderToolbar);
getElement("osm-attribution").hidden = !catalog.maps.some((map) => map.is_osm);
