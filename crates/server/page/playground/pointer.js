// Editing with a mouse, a pen or a finger.
//
// A finger also scrolls and zooms. So, unless it is on an endpoint, it starts to draw only when it
// taps, moves sideways or is held still, and a second finger cancels the drag.

import { ENDPOINTS, moveEndpoint, paintCells, rasterizeLine } from "./scene.js";

/** @import { Board, Point } from "./board.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Endpoint } from "./scene.js" */

/** The distance from a marker's centre within which a pointer drags it, in CSS pixels. */
const GRAB_RADII = { mouse: 12, touch: 22 };
/** The distance that a finger must move to count as moving, in CSS pixels. */
const TOUCH_SLOP = 8;
const LONG_PRESS_MS = 350;

/** @type {(from: Point, to: Point) => number} */
const getDistance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/** @type {(from: Point, to: Point) => boolean} Strict, because a thumb scrolls along an arc. */
const isHorizontal = (from, to) => Math.abs(to.x - from.x) > 2 * Math.abs(to.y - from.y);

/** @type {(board: Board, point: Point, radius: number) => Endpoint | undefined} */
function findNearestEndpoint(board, point, radius) {
  /** @param {Endpoint} endpoint */
  const getMarkerDistance = (endpoint) => getDistance(point, board.getMarkerCentre(endpoint));
  return ENDPOINTS.filter((endpoint) => getMarkerDistance(endpoint) <= radius)
    .sort((left, right) => getMarkerDistance(left) - getMarkerDistance(right))
    .at(0);
}

/**
 * Returns a function that previews a drag of `endpoint`. The marker keeps its offset from the
 * pointer, so it does not jump when it is grabbed off centre.
 * @type {(board: Board, editor: Editor, start: Point, endpoint: Endpoint) => (point: Point) => void}
 */
function createEndpointMover(board, editor, start, endpoint) {
  const centre = board.getMarkerCentre(endpoint);
  return ({ x, y }) => {
    const cell = board.getCellAt({ x: centre.x + x - start.x, y: centre.y + y - start.y });
    editor.preview(moveEndpoint(editor.scene, endpoint, cell));
  };
}

/**
 * Returns a function that previews a brush stroke. It paints lines, so a fast drag leaves no gaps.
 * @type {(board: Board, editor: Editor, start: Point) => (point: Point) => void}
 */
function createPainter(board, editor, start) {
  let lastCell = board.getCellAt(start);
  return (point) => {
    const cell = board.getCellAt(point);
    editor.preview(paintCells(editor.scene, rasterizeLine(lastCell, cell), editor.brush));
    lastCell = cell;
  };
}

/** One pointer's drag, from press to release. */
class Drag {
  /** False while a touch may still turn out to be a scroll. */
  isEditing = false;
  #longPressTimerId = 0;
  #editor;
  #start;
  #previewAt;

  /**
   * @param {Board} board
   * @param {Editor} editor
   * @param {PointerEvent} start
   */
  constructor(board, editor, start) {
    const isMouse = start.pointerType === "mouse";
    const endpoint = findNearestEndpoint(board, start, GRAB_RADII[isMouse ? "mouse" : "touch"]);
    this.#editor = editor;
    this.#start = start;
    this.#previewAt = endpoint
      ? createEndpointMover(board, editor, start, endpoint)
      : createPainter(board, editor, start);
    if (isMouse || endpoint) this.#startEditing();
    else this.#longPressTimerId = setTimeout(() => this.#startEditing(), LONG_PRESS_MS);
  }

  /** @type {(point: Point) => boolean} Returns false if the drag is a scroll. */
  moveTo(point) {
    if (!this.isEditing && getDistance(this.#start, point) > TOUCH_SLOP) {
      if (!isHorizontal(this.#start, point)) return false;
      this.#startEditing();
    }
    if (this.isEditing) this.#previewAt(point);
    return true;
  }

  commit() {
    // A touch that ends before it has started to edit is a tap.
    if (!this.isEditing) this.#startEditing();
    this.#editor.commit(this.#editor.scene);
  }

  cancel() {
    clearTimeout(this.#longPressTimerId);
    this.#editor.discardPreview();
  }

  #startEditing() {
    clearTimeout(this.#longPressTimerId);
    this.isEditing = true;
    this.#previewAt(this.#start);
  }
}

/** @type {(boards: Board[], editor: Editor) => void} */
export function handlePointers(boards, editor) {
  /** @type {Drag | undefined} */
  let drag;
  const cancelDrag = () => {
    drag?.cancel();
    drag = undefined;
  };

  // The capture phase sees a second finger anywhere on the page, before a board does.
  addEventListener("pointerdown", cancelDrag, { capture: true });
  for (const board of boards) {
    const { surface } = board;
    surface.onpointerdown = (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      drag = new Drag(board, editor, event);
    };
    surface.onpointermove = (event) => {
      if (drag && !drag.moveTo(event)) cancelDrag();
    };
    surface.onpointerup = () => {
      drag?.commit();
      drag = undefined;
    };
    surface.onpointercancel = cancelDrag;
    // An edit must neither scroll the page nor open the long-press menu.
    for (const type of ["touchmove", "contextmenu"]) {
      surface.addEventListener(type, (event) => drag?.isEditing && event.preventDefault(), {
        passive: false,
      });
    }
  }
}
