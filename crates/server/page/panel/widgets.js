// Elements and DOM updates that several parts of the panel use.

import { createElement, getElement } from "../dom.js";

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export const createWithClass = (tag, className, ...children) =>
  Object.assign(createElement(tag, ...children), { className });

/** @type {(tag: string, attributes: object, ...children: Node[]) => SVGElement} */
export function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

/** @type {(name: string) => SVGElement} Returns a symbol of `icons.svg`. */
export const createIcon = (name) =>
  createSvgElement(
    "svg",
    { class: "icon", "aria-hidden": true },
    createSvgElement("use", { href: `page/icons.svg#${name}` }),
  );

/** @type {(entries: {colour: string, label: string, note?: string}[]) => HTMLElement} */
export function createLegend(entries) {
  const items = entries.map(({ colour, label, note = "" }) => {
    const swatch = createElement("i");
    swatch.style.background = colour;
    return createElement("li", swatch, label, " ", createElement("small", note));
  });
  return createWithClass("ul", "legend", ...items);
}

/**
 * Replaces the children of an element, and restores the focus to the button at the same index.
 * @type {(id: string, children: Node[]) => void}
 */
export function replaceContent(id, children) {
  const listButtons = () => [...getElement(id).querySelectorAll("button")];
  const focusedIndex = listButtons().findIndex((element) => element === document.activeElement);
  getElement(id).replaceChildren(...children);
  listButtons()[focusedIndex]?.focus({ preventScroll: true });
}

/** @type {(id: string) => HTMLInputElement} Also for a `select` or a `textarea`. */
export const getField = (id) => /** @type {HTMLInputElement} */ (getElement(id));
