// The panel's error message.

import { createButton, createElement, getElement } from "../dom.js";

/**
 * Shows `message`, with a button that calls `retry` if that is given. An empty message hides it.
 * @type {(message: string, retry?: (value?: unknown) => void) => void}
 */
export const showError = (message, retry) =>
  getElement("error").replaceChildren(
    ...(message ? [createElement("span", message)] : []),
    ...(message && retry ? [createButton(["Try again"], retry)] : []),
  );
