// A board: one algorithm's search, drawn in SVG with one unit per cell, and its caption.

import { getElement } from "../dom.js";
import { COLUMN_COUNT, COSTS, ENDPOINTS, ROW_COUNT, clampCell, findCells } from "./scene.js";

/** @import { Cell, Endpoint, Scene } from "./scene.js" */
/** @import { Algorithm } from "./search.js" */
/** @import { Summary } from "./summary.js" */
/** @typedef {{x: number, y: number}} Point A position in the viewport, in CSS pixels. */

const GRID_LINES_PATH = [
  ...Array.from({ length: COLUMN_COUNT - 1 }, (_, x) => `M${x + 1} 0V${ROW_COUNT}`),
  ...Array.from({ length: ROW_COUNT - 1 }, (_, y) => `M0 ${y + 1}H${COLUMN_COUNT}`),
].join("");

/** @type {(cell: Cell) => [number, number]} */
const getCellCentre = ([x, y]) => [x + 0.5, y + 0.5];

export class Board {
  /** @param {Algorithm} algorithm */
  constructor({ name, title }) {
    const { content } = /** @type {HTMLTemplateElement} */ (getElement("board-template"));
    this.algorithmName = name;
    this.figure = /** @type {HTMLElement} */ (document.importNode(content.children[0], true));
    this.figure.id = name;
    /** The element that receives pointer and keyboard input. */
    this.surface = /** @type {HTMLElement} */ (this.#getPart("surface"));
    this.surface.ariaLabel = `The grid, as ${title} searches it`;
    this.surface.children[0].setAttribute("viewBox", `0 0 ${COLUMN_COUNT} ${ROW_COUNT}`);
    this.#getPart("name").textContent = title;
    this.#getPart("grid-lines").setAttribute("d", GRID_LINES_PATH);
  }

  /** @type {(point: Point) => Cell} Returns the cell that is nearest to `point`. */
  getCellAt({ x, y }) {
    const { left, top, width } = this.surface.getBoundingClientRect();
    const cellSize = width / COLUMN_COUNT;
    return clampCell([Math.floor((x - left) / cellSize), Math.floor((y - top) / cellSize)]);
  }

  /** @type {(endpoint: Endpoint) => Point} Returns the centre of the marker of `endpoint`. */
  getMarkerCentre(endpoint) {
    const { left, top, width, height } = this.#getPart(endpoint).getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  }

  /** @param {Scene} scene */
  renderScene(scene) {
    this.#renderCells("wall", findCells(scene, COSTS.wall));
    this.#renderCells("mud", findCells(scene, COSTS.mud));
    for (const endpoint of ENDPOINTS) {
      const [x, y] = getCellCentre(scene[endpoint]);
      const { style } = this.#getPart(endpoint);
      style.left = `${(100 * x) / COLUMN_COUNT}%`;
      style.top = `${(100 * y) / ROW_COUNT}%`;
    }
  }

  /** @param {Summary} summary */
  renderSummary({ outcome, verdict, statistics = "", notice = "", settledCells = [], path = [] }) {
    this.figure.dataset.outcome = outcome;
    this.#getPart("verdict").textContent = verdict;
    this.#getPart("statistics").textContent = statistics;
    this.#getPart("notice").textContent = notice;
    this.#renderCells("settled", settledCells);
    this.#getPart("path").setAttribute("points", path.map(getCellCentre).join(" "));
  }

  /** @param {Cell} cell The keyboard's cursor. */
  renderCursor(cell) {
    this.#renderCells("cursor", [cell]);
  }

  /** @type {(className: string, cells: Cell[]) => void} */
  #renderCells(className, cells) {
    const squares = cells.map(([x, y]) => `M${x} ${y}h1v1h-1z`);
    this.#getPart(className).setAttribute("d", squares.join(""));
  }

  /** @type {(className: string) => HTMLElement | SVGElement} */
  #getPart(className) {
    return /** @type {HTMLElement | SVGElement} */ (this.figure.querySelector(`.${className}`));
  }
}
