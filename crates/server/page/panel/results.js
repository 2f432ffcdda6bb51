// Shows the result in the form that suits its service, with its error and notices.

import { getElement } from "../dom.js";
import { formatDistance } from "../format.js";
import { getMetres, project } from "../geo.js";
import { observe } from "../observable.js";
import { getSelectedRoute, isLoading, reloadResult, result } from "../result.js";
import { state } from "../store.js";
import { createDirections } from "./directions.js";
import { showError } from "./error.js";
import { createTrialCards } from "./explore.js";
import { createReachControls } from "./reach.js";
import { createWithClass, replaceContent } from "./widgets.js";

/** A stop that is further than this from its road gets a notice. */
const MAX_SILENT_GAP_M = 100;

function createGapNotices() {
  const { stops = [], waypoints = [] } = result.value;
  return waypoints.flatMap(({ point }, index) => {
    const gap = getMetres(point, project(stops[index].position));
    const text = `Point ${stops[index].label} is ${formatDistance(gap)} from the road. The dotted line is not part of the route.`;
    return gap > MAX_SILENT_GAP_M ? createWithClass("p", "warning", text) : [];
  });
}

function createContent() {
  const [{ bands = [], trials }, route] = [result.value, getSelectedRoute()];
  if (state.value.reach) return createReachControls(bands);
  if (trials) return createTrialCards(trials);
  return route ? createDirections(route) : [];
}

observe([state, result], () => {
  const content = createContent();
  replaceContent("result", content);
  getElement("introduction").hidden = content.length > 0 || Boolean(result.value.error);
});
observe([result], () => replaceContent("notices", createGapNotices()));
observe([result, isLoading], () => {
  const { error = "", canRetry } = result.value;
  showError(isLoading.value && canRetry ? "" : error, canRetry ? reloadResult : undefined);
  getElement("result").ariaBusy = String(isLoading.value);
  getElement("progress").hidden = !isLoading.value;
});
