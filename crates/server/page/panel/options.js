// The route options: kinds of road to avoid, the vehicle, the departure time and the language.

import { catalog, getMap, getProfile } from "../catalog.js";
import { createButton, getElement } from "../dom.js";
import { capitalise, formatIdentifier } from "../format.js";
import { observe } from "../observable.js";
import { getActiveClosures, VEHICLE_DIMENSIONS } from "../state.js";
import { endEditGroup, navigation, state, updateState } from "../store.js";
import { createIcon, getField, replaceContent } from "./widgets.js";

/** @import { State } from "../state.js" */

/** @type {Record<string, string[]>} The road kinds offered for exclusion, by travel mode. */
const AVOID_KINDS_BY_MODE = {
  car: ["motorway", "toll", "ferry", "tunnel"],
  bike: ["unpaved", "steps", "ferry", "tunnel"],
  foot: ["unpaved", "steps", "ferry", "tunnel"],
};
/** @type {Record<string, number[] | undefined>} Each profile's `VEHICLE_DIMENSIONS`. */
const DEFAULT_VEHICLES = { car: [1.5, 1.8, 4.5, 1.5], truck: [4, 2.55, 16.5, 40] };

const [departureField, languageField] = [getField("departure"), getField("language")];

/** @type {<T>(list: T[], item: T) => T[]} */
const toggleItem = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/** @type {(field: HTMLInputElement, value: string) => void} Leaves half-typed input alone. */
function setFieldValue(field, value) {
  if (field !== document.activeElement) field.value = value;
}

function renderFields() {
  const { exclude, vehicle, departure, language } = state.value;
  const { mode, has_times, is_osm } = getMap(state.value);
  /** @type {(kind: string) => HTMLElement} */
  const createKindButton = (kind) =>
    createButton(
      [formatIdentifier(kind)],
      () => updateState({ exclude: toggleItem(exclude, kind) }),
      exclude.includes(kind),
    );
  replaceContent("kinds", AVOID_KINDS_BY_MODE[mode].map(createKindButton));

  /** @type {HTMLElement} */ (
    getElement("kinds").closest("fieldset") ?? getElement("kinds")
  ).hidden = !is_osm;
  getElement("vehicle").hidden = !is_osm || mode !== "car";
  VEHICLE_DIMENSIONS.forEach((name, index) => {
    getField(name).placeholder = String(DEFAULT_VEHICLES[getProfile(state.value)]?.[index] ?? "");
    setFieldValue(getField(name), String(vehicle[name] ?? ""));
  });
  getElement("departure-label").hidden = !has_times;
  setFieldValue(departureField, departure);
  languageField.value = catalog.languages.includes(language) ? language : "";
}

/** Lists everything that restricts the route, each as a button that removes it. */
function renderChanges() {
  const { exclude, areas, closures, vehicle, departure, rules } = state.value;
  const { mode, has_times } = getMap(state.value);
  /** @type {[string, Partial<State>][]} */
  const changes = [];
  for (const closure of getActiveClosures(state.value)) {
    const title = `${closure.name || "Unnamed road"} closed`;
    changes.push([title, { closures: toggleItem(closures, closure) }]);
  }
  areas.forEach((area, index) =>
    changes.push([`Area ${index + 1}`, { areas: toggleItem(areas, area) }]),
  );
  exclude.forEach((kind) => changes.push([`No ${kind}`, { exclude: toggleItem(exclude, kind) }]));
  if (mode === "car" && Object.keys(vehicle).length)
    changes.push(["Vehicle size", { vehicle: {} }]);
  if (has_times && departure) changes.push([departure.replace("T", " "), { departure: "" }]);
  if (rules) changes.push(["Custom rules", { rules: "" }]);

  const buttons = changes.map(([title, removal]) => {
    const button = createButton([title, createIcon("remove")], () => updateState(removal));
    return Object.assign(button, { ariaLabel: `Remove: ${title}` });
  });
  replaceContent("changes", buttons);
}

function applyVehicle() {
  const fields = VEHICLE_DIMENSIONS.map(getField);
  if (!fields.every((field) => field.validity.valid)) return;
  const entries = fields.filter(({ value }) => value).map(({ id, value }) => [id, Number(value)]);
  updateState({ vehicle: Object.fromEntries(entries) }, "vehicle");
}

/** @type {(code: string) => HTMLOptionElement} Names a language in that language. */
function createLanguageOption(code) {
  const name = new Intl.DisplayNames([code], { type: "language" }).of(code);
  return new Option(capitalise(name ?? code), code);
}

getElement("vehicle").oninput = applyVehicle;
departureField.oninput = () => {
  if (departureField.validity.valid) updateState({ departure: departureField.value }, "departure");
};
getElement("options").addEventListener("focusout", (event) => {
  if (event.target instanceof HTMLInputElement) endEditGroup();
});
languageField.append(...catalog.languages.map(createLanguageOption));
languageField.onchange = () => updateState({ language: languageField.value });
// Back replaces what was typed, even in the focused field.
navigation.subscribe(() => {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  renderFields();
});

observe([state], renderFields);
observe([state], renderChanges);
