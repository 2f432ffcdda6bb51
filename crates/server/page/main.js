// The map page's entry point. Each module binds one part of the page to the state and the result.

import "./map/framing.js";
import "./map/input.js";
import "./map/toolbar.js";
import "./panel/options.js";
import "./panel/profiles.js";
import "./panel/results.js";
import "./panel/rules.js";
import "./panel/sheet.js";
import "./panel/stop-list.js";
import "./panel/tabs.js";
