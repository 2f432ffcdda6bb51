// The tabs that choose the service.

import { getElement } from "../dom.js";
import { observe } from "../observable.js";
import { state, updateState } from "../store.js";

const DEFAULT_REACH_MINUTES = 15;

getElement("directions").onclick = () => updateState({ explore: "", reach: 0 });
getElement("reach").onclick = () =>
  updateState({ explore: "", reach: state.value.reach || DEFAULT_REACH_MINUTES });
getElement("explore").onclick = () =>
  updateState({ explore: state.value.explore || "dijkstra", reach: 0 });

observe([state], () => {
  const { reach, explore } = state.value;
  const selectedId = reach ? "reach" : explore ? "explore" : "directions";
  for (const id of ["directions", "reach", "explore"]) {
    getElement(id).ariaPressed = String(id === selectedId);
  }
});
