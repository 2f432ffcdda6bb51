// The choice of map, and of a built-in profile on it.

import { catalog, getMap, getProfile, replaceBase } from "../catalog.js";
import { createButton } from "../dom.js";
import { formatIdentifier } from "../format.js";
import { revealMap } from "../map/framing.js";
import { observe } from "../observable.js";
import { state, updateState } from "../store.js";
import { createIcon, getField, replaceContent } from "./widgets.js";

/** @import { MapInfo } from "../api.js" */

const { maps } = catalog;
const hasUniqueModes = new Set(maps.map((map) => map.mode)).size === maps.length;
const profileField = getField("profile");

/** @type {(map: MapInfo, profile: string) => void} */
function selectProfile(map, profile) {
  updateState({
    map: map.name,
    profile: profile === map.profile ? "" : profile,
    rules: map.profiles.length ? replaceBase(state.value.rules, profile) : "",
  });
}

/** @type {(map: MapInfo) => HTMLElement} */
function createMapButton(map) {
  const isSelected = map.name === state.value.map;
  const selectMap = () => {
    if (!isSelected) selectProfile(map, map.profile);
    revealMap();
  };
  const title = hasUniqueModes ? formatIdentifier(map.mode) : map.name;
  return createButton([createIcon(map.mode), title], selectMap, isSelected);
}

profileField.onchange = () => selectProfile(getMap(state.value), profileField.value);

observe([state], () => {
  const { profiles } = getMap(state.value);
  replaceContent("maps", maps.length > 1 ? maps.map(createMapButton) : []);
  profileField.replaceChildren(...profiles.map((name) => new Option(formatIdentifier(name), name)));
  profileField.value = getProfile(state.value);
  profileField.hidden = !profiles.length;
});
