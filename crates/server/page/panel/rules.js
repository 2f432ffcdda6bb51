// The rules editor. It reroutes after each pause in typing, and shows the errors beside the text.

import { getMap, getProfile, hasProfiles } from "../catalog.js";
import { getElement } from "../dom.js";
import { capitalise } from "../format.js";
import { observe } from "../observable.js";
import { result } from "../result.js";
import { endEditGroup, state, updateState } from "../store.js";
import { formatProfile } from "../toml.js";
import { openDrawer } from "./sheet.js";
import { createWithClass, getField } from "./widgets.js";

const DEBOUNCE_DELAY_MS = 400;

const editor = getField("rules-text");
/** Non-zero while the editor has text that is not in the state yet. */
let debounceTimerId = 0;
let hadError = false;

/** Returns rules that have no effect until they are edited. */
const getExample = () => `base = "${getProfile(state.value)}"

# "when" selects roads by OSM tag.
# Try a cost_factor of 5 to avoid them.
[[rules]]
when = { highway = "primary" }
cost_factor = 1
`;

/** Returns the text of the profile that is in use without the editor. */
function getInitialText() {
  const { rules, profile } = getMap(state.value);
  return rules && getProfile(state.value) === profile
    ? formatProfile(JSON.parse(rules))
    : getExample();
}

function applyText() {
  clearTimeout(debounceTimerId);
  debounceTimerId = 0;
  updateState({ rules: editor.value.trim() && editor.value }, "rules");
}

function renderLineNumbers() {
  const gutter = getElement("line-numbers");
  gutter.textContent = Array.from(editor.value.split("\n"), (_, index) => index + 1).join("\n");
  gutter.scrollTop = editor.scrollTop;
}

function renderEditor() {
  getElement("toggle-rules").hidden = !hasProfiles(state.value);
  if (!hasProfiles(state.value) && !getElement("rules").hidden) openDrawer("");
  // Deleting all the text is a normal step of editing, so the example does not return at once.
  const isBeingCleared = editor === document.activeElement && !editor.value.trim();
  const text = state.value.rules || (isBeingCleared ? editor.value : getInitialText());
  if (!debounceTimerId && editor.value !== text) editor.value = text;
  renderLineNumbers();
}

function renderMessages() {
  const { rulesError, warnings = [] } = result.value;
  if (rulesError && !hadError) openDrawer("rules");
  hadError = rulesError !== undefined;
  editor.ariaInvalid = String(hadError);
  getElement("rules-messages").replaceChildren(
    ...(rulesError ? [createWithClass("p", "error", rulesError)] : []),
    ...warnings.map((warning) => createWithClass("p", "warning", capitalise(warning))),
  );
}

editor.oninput = () => {
  clearTimeout(debounceTimerId);
  debounceTimerId = setTimeout(applyText, DEBOUNCE_DELAY_MS);
  renderLineNumbers();
};
editor.onblur = () => {
  if (debounceTimerId) applyText();
  endEditGroup();
};
editor.onscroll = renderLineNumbers;
observe([state], renderEditor);
observe([result], renderMessages);
