// Suggests places, streets and coordinates under a text field, as an ARIA combobox.

import { fetchMatches } from "../api.js";
import { createElement, getElement } from "../dom.js";
import { formatIdentifier } from "../format.js";
import { unproject } from "../geo.js";
import { view } from "../map/renderer.js";
import { state } from "../store.js";
import { createIcon } from "./widgets.js";

/** @import { Match } from "../api.js" */

const DEBOUNCE_DELAY_MS = 120;
const [list, status] = [getElement("matches"), getElement("search-status")];

export class SearchField {
  #input;
  #onSelect;
  /** @type {Match[]} */
  #matches = [];
  /** The text that `#matches` were found for. */
  #matchedText = "";
  #activeIndex = 0;
  #debounceTimerId = 0;
  #request = new AbortController();

  /**
   * @param {HTMLInputElement} input
   * @param {(match: Match) => void} onSelect
   */
  constructor(input, onSelect) {
    this.#input = input;
    this.#onSelect = onSelect;
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
    Object.assign(input, { autocomplete: "off", spellcheck: false, enterKeyHint: "search" });
    input.setAttribute("aria-controls", list.id);
    input.addEventListener("focus", () => input.select());
    input.addEventListener("blur", () => this.#close());
    input.addEventListener("keydown", (event) => this.#handleKey(event));
    input.addEventListener("input", () => {
      this.#cancelSearch();
      this.#debounceTimerId = setTimeout(() => this.#search(), DEBOUNCE_DELAY_MS);
    });
  }

  #cancelSearch() {
    clearTimeout(this.#debounceTimerId);
    this.#request.abort();
  }

  #close() {
    this.#cancelSearch();
    this.#showMatches([], "", "");
  }

  /** Searches for the field's text. Resolves to false if that was cancelled or has failed. */
  async #search() {
    this.#cancelSearch();
    const { signal } = (this.#request = new AbortController());
    const [text, near] = [this.#input.value.trim(), unproject(view.centre)];
    try {
      const matches = text ? await fetchMatches(state.value.map, text, near, signal) : [];
      const message = text && !matches.length ? "No place or street of this map matches." : "";
      this.#showMatches(matches, text, message);
      return true;
    } catch (error) {
      if (!signal.aborted) this.#showMatches([], "", /** @type {Error} */ (error).message);
      return false;
    }
  }

  /**
   * @param {Match[]} matches
   * @param {string} text
   * @param {string} message
   */
  #showMatches(matches, text, message) {
    [this.#matches, this.#matchedText] = [matches, text];
    status.textContent = message;
    list.replaceChildren(...matches.map((match, index) => this.#createOption(match, index)));
    this.#input.ariaExpanded = String(matches.length > 0);
    this.#activateOption(0);
  }

  /**
   * @param {Match} match
   * @param {number} index
   */
  #createOption(match, index) {
    const { name, kind, locality } = match;
    const description = [formatIdentifier(kind), locality].filter(Boolean).join(" · ");
    const option = createElement(
      "div",
      createIcon(kind === "street" ? "street" : "place"),
      createElement("span", name),
      createElement("small", description),
    );
    return Object.assign(option, {
      id: `match-${index}`,
      role: "option",
      onclick: () => this.#onSelect(match),
    });
  }

  /** @param {number} index */
  #activateOption(index) {
    this.#activeIndex = index;
    const options = [...list.children];
    options.forEach((option) => (option.ariaSelected = String(option === options[index])));
    this.#input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  }

  /** @param {KeyboardEvent} event */
  async #handleKey(event) {
    const matchCount = this.#matches.length;
    if (event.isComposing) return;
    if (event.key === "Escape") {
      this.#input.blur();
    } else if (event.key === "Enter") {
      const isCurrent = this.#matchedText === this.#input.value.trim() || (await this.#search());
      const match = this.#matches[this.#activeIndex];
      if (isCurrent && match) this.#onSelect(match);
    } else if (matchCount && ["ArrowDown", "ArrowUp"].includes(event.key)) {
      event.preventDefault();
      const step = event.key === "ArrowDown" ? 1 : matchCount - 1;
      this.#activateOption((this.#activeIndex + step) % matchCount);
    }
  }
}

// Without this, pressing an option would blur the field, and close the list before the click.
list.onmousedown = (event) => event.preventDefault();
