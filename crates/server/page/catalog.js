// The server's maps and their profiles. Modules that import this one run once it has loaded.

import { fetchCatalog } from "./api.js";
import { showError } from "./panel/error.js";

/** @import { Catalog, MapInfo } from "./api.js" */
/** @import { State } from "./state.js" */

/** Matches the line of a profile file that names its built-in profile. */
const BASE_PATTERN = /^\s*base\s*=\s*["']([\w-]*)["']/m;

/** @type {() => Promise<Catalog>} */
async function loadCatalog() {
  for (;;) {
    try {
      return await fetchCatalog();
    } catch (error) {
      await new Promise((retry) => showError(/** @type {Error} */ (error).message, retry));
      showError("");
    }
  }
}

export const catalog = await loadCatalog();

/** @type {(state: {map: string}) => MapInfo} */
export const getMap = ({ map }) => catalog.maps.find(({ name }) => name === map) ?? catalog.maps[0];

/** @type {(state: State) => boolean} False for a custom network or an old file, which lack tags. */
export const hasProfiles = (state) => getMap(state).profiles.length > 0;

/** @type {(state: State) => string} The built-in profile that routes are based on. */
export function getProfile(state) {
  const { profile, profiles } = getMap(state);
  const candidates = [state.rules.match(BASE_PATTERN)?.[1], state.profile];
  return candidates.find((name) => name && profiles.includes(name)) ?? profile;
}

/** @type {(rules: string, profile: string) => string} */
export const replaceBase = (rules, profile) =>
  rules.replace(BASE_PATTERN, (line, base) => line.replace(base, profile));
