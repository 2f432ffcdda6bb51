// The fields of the stops, and the buttons that add, remove and reverse them.

import { createButton, createElement, getElement } from "../dom.js";
import { formatPosition } from "../format.js";
import { fitResult } from "../map/framing.js";
import { observe } from "../observable.js";
import { result } from "../result.js";
import { getActiveStops, getNextStop } from "../stops.js";
import { state, updateState } from "../store.js";
import { SearchField } from "./search.js";
import { createIcon, createWithClass } from "./widgets.js";

/** @import { Match } from "../api.js" */
/** @import { ActiveStop } from "../stops.js" */
/** @typedef {{element: HTMLElement, badge: HTMLElement, input: HTMLInputElement, removeButton: HTMLElement}} Row */

/** On a touch screen, focusing a field would cover the map with the keyboard. */
const CAN_AUTOFOCUS = !matchMedia("(pointer: coarse)").matches;

/** @type {Row[]} Rows are reused, so that a render does not disturb the one being edited. */
const rows = [];

/** @type {(stop: ActiveStop) => string} Its name from a search, or its road's, or its position. */
export function getStopName({ index, name, position }) {
  if (!position) return "";
  const { stops = [], waypoints = [] } = result.value;
  const waypoint = waypoints[stops.findIndex((stop) => stop.index === index)];
  return name || waypoint?.name || formatPosition(position);
}

function focusEmptyField() {
  const stopIndex = getActiveStops(state.value).findIndex((stop) => !stop.position);
  if (CAN_AUTOFOCUS) rows[stopIndex]?.input.focus();
}

/** @type {(rowIndex: number) => Row} */
function createRow(rowIndex) {
  const getStopIndex = () => getActiveStops(state.value)[rowIndex].index;
  const input = document.createElement("input");
  new SearchField(input, (/** @type {Match} */ { name, kind, location, locality }) => {
    const label = kind === "street" && locality ? `${name}, ${locality}` : name;
    const stop = { position: location, name: kind === "coordinate" ? "" : label };
    updateState({ stops: state.value.stops.with(getStopIndex(), stop) });
    input.blur();
    fitResult();
    focusEmptyField();
  });
  // Text that was not turned into a stop is discarded.
  input.addEventListener("blur", renderFields);
  const removeButton = createButton([createIcon("remove")], () => {
    const { stops } = state.value;
    const index = getStopIndex();
    updateState({ stops: stops.length > 2 ? stops.toSpliced(index, 1) : stops.with(index, {}) });
  });
  const badge = createWithClass("span", "badge");
  return { element: createElement("li", badge, input, removeButton), badge, input, removeButton };
}

function renderFields() {
  getActiveStops(state.value).forEach((stop, rowIndex) => {
    const input = rows[rowIndex]?.input;
    if (input && input !== document.activeElement) input.value = getStopName(stop);
  });
}

function renderRows() {
  const { stops, reach, explore } = state.value;
  const activeStops = getActiveStops(state.value);
  rows.splice(activeStops.length).forEach((row) => row.element.remove());
  activeStops.forEach(({ index, label, colour, position }, rowIndex) => {
    const { element, badge, input, removeButton } = (rows[rowIndex] ??= createRow(rowIndex));
    if (!element.isConnected) getElement("stops").append(element);
    const role = index === 0 ? "From" : index === stops.length - 1 ? "To" : "Via";
    badge.textContent = label;
    badge.style.background = colour;
    input.ariaLabel = `${role} ${label}`;
    input.placeholder = `${role}: place, street, coordinates`;
    removeButton.ariaLabel = `Remove ${label}`;
    removeButton.hidden = !position && stops.length === 2;
  });
  getElement("swap").hidden = Boolean(reach);
  getElement("add-stop").hidden = Boolean(reach || explore);
  getElement("add-stop").toggleAttribute("disabled", !getNextStop(state.value).position);
}

getElement("swap").onclick = () => updateState({ stops: state.value.stops.toReversed() });
getElement("add-stop").onclick = () => {
  updateState({ stops: state.value.stops.toSpliced(-1, 0, {}) });
  focusEmptyField();
};
getElement("clear").onclick = () =>
  updateState({ stops: [{}, {}], exclude: [], areas: [], closures: [] });
observe([state], renderRows);
observe([state, result], renderFields);
