// The drawers of the panel, and its height on a phone.

import { getElement } from "../dom.js";

const DRAWER_NAMES = ["options", "rules"];
/** A press on the handle that moves this far is a swipe. */
const SWIPE_PIXELS = 20;

const handle = getElement("toggle-sheet");
let pressY = 0;

/** @type {(isExpanded: boolean) => void} */
function setExpanded(isExpanded) {
  handle.ariaExpanded = String(isExpanded);
}

/** @type {(name: string) => void} Opens one drawer and closes the other; "" closes both. */
export function openDrawer(name) {
  for (const other of DRAWER_NAMES) {
    getElement(other).hidden = other !== name;
    getElement(`toggle-${other}`).ariaExpanded = String(other === name);
  }
  setExpanded(name !== "");
}

for (const name of DRAWER_NAMES) {
  getElement(`toggle-${name}`).onclick = () => openDrawer(getElement(name).hidden ? name : "");
}
handle.onclick = () => setExpanded(handle.ariaExpanded !== "true");
handle.onpointerdown = (event) => (pressY = event.clientY);
handle.onpointermove = ({ pointerType, clientY }) => {
  const rise = pressY - clientY;
  if (pointerType === "touch" && Math.abs(rise) > SWIPE_PIXELS) setExpanded(rise > 0);
};
