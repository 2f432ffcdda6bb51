// Recognises mouse, touch and keyboard gestures on the map.

import { getDistance, interpolate } from "../geo.js";

/** @import { Pair } from "../geo.js" */
/**
 * @typedef {{pixel: Pair, isTouch: boolean}} Pointer
 * @typedef {{onMove: (pixel: Pair) => void, onEnd: () => void}} Drag
 * @typedef {object} Handlers
 * @property {(from: Pair, to: Pair, zoomDelta: number) => void} onMove A pan or zoom.
 * @property {(pointer: Pointer) => void} onTap
 * @property {() => boolean} undoLastTap Reverts the edit of the last tap, and returns whether it made one.
 * @property {(pointer: Pointer) => void} onDoubleTap
 * @property {(pointer: Pointer) => void} onHover
 * @property {(pointer: Pointer) => Drag | undefined} getDrag
 *   Returns the handlers for a drag that starts at `pointer`, or undefined if it pans the map.
 */

/** A tap is reported after this delay, unless a second press makes it a double tap. */
const DOUBLE_TAP_DELAY_MS = 300;
/** The maximum distance between the two presses of a double tap. */
const DOUBLE_TAP_PIXELS = 30;
/** A press is a tap if the pointer moves less than this distance. */
const TAP_PIXELS = { mouse: 5, touch: 10 };
/** @type {Record<string, [number, number, number] | undefined>} Pan x, pan y and zoom change. */
const KEY_BINDINGS = {
  ArrowLeft: [-100, 0, 0],
  ArrowRight: [100, 0, 0],
  ArrowUp: [0, -100, 0],
  ArrowDown: [0, 100, 0],
  "+": [0, 0, 1],
  "=": [0, 0, 1],
  "-": [0, 0, -1],
};

/** @type {(canvas: HTMLCanvasElement, handlers: Handlers) => void} */
function addPointerListeners(
  canvas,
  { onMove, onTap, onDoubleTap, onHover, getDrag, undoLastTap },
) {
  /** @type {Map<number, Pair>} */
  const pressedPixels = new Map();
  /** @type {Pointer | undefined} The current press, for as long as it may be a tap. */
  let press;
  /** @type {Pointer | undefined} A completed tap that may be the first of a double tap. */
  let firstTap;
  /** @type {Drag | undefined} */
  let drag;
  let tapTimerId = 0;

  /** @type {(event: PointerEvent) => Pointer} */
  const toPointer = (event) => ({
    pixel: [event.offsetX, event.offsetY],
    isTouch: event.pointerType === "touch",
  });
  /** @type {() => [Pair, number]} The midpoint and distance of the first two pointers. */
  const getPinchState = () => {
    const [a, b = a] = pressedPixels.values();
    return [interpolate(a, b, 0.5), getDistance(a, b) || 1];
  };
  const reportFirstTap = () => {
    if (firstTap) onTap(firstTap);
    firstTap = undefined;
  };
  const endDrag = () => {
    drag?.onEnd();
    drag = undefined;
  };

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    const pointer = toPointer(event);
    clearTimeout(tapTimerId);
    if (firstTap && getDistance(firstTap.pixel, pointer.pixel) > DOUBLE_TAP_PIXELS) {
      reportFirstTap();
    }
    endDrag();
    canvas.setPointerCapture(event.pointerId);
    pressedPixels.set(event.pointerId, pointer.pixel);
    press = pressedPixels.size === 1 ? pointer : undefined;
    drag = press && getDrag(press);
  };
  canvas.onpointermove = (event) => {
    const { pixel, isTouch } = toPointer(event);
    if (!pressedPixels.has(event.pointerId)) return onHover({ pixel, isTouch });
    if (press && getDistance(press.pixel, pixel) < TAP_PIXELS[isTouch ? "touch" : "mouse"]) return;
    press = undefined;
    reportFirstTap();
    if (drag) return drag.onMove(pixel);
    const [from, previousSpan] = getPinchState();
    pressedPixels.set(event.pointerId, pixel);
    const [to, currentSpan] = getPinchState();
    onMove(from, to, Math.log2(currentSpan / previousSpan));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pressedPixels.delete(event.pointerId)) return;
    endDrag();
    const tap = event.type === "pointerup" ? press : undefined;
    if (tap && firstTap) onDoubleTap(firstTap);
    [press, firstTap] = [undefined, firstTap ? undefined : tap];
    if (firstTap) tapTimerId = setTimeout(reportFirstTap, DOUBLE_TAP_DELAY_MS);
  };
  // The system may allow more time for a double click, so its first click has been reported already.
  canvas.ondblclick = () => {
    if (firstTap && !firstTap.isTouch && undoLastTap()) firstTap = undefined;
  };
}

/** @type {(canvas: HTMLCanvasElement, handlers: Handlers) => void} */
export function addGestureListeners(canvas, handlers) {
  addPointerListeners(canvas, handlers);
  // Otherwise Chromium starts a fling after a swipe, and ignores the next tap on a button.
  canvas.addEventListener("touchmove", (event) => event.preventDefault());
  canvas.onwheel = (event) => {
    event.preventDefault();
    // Browsers report a touchpad pinch as small wheel events with `ctrlKey` set.
    const zoomPerUnit = event.deltaMode ? 0.15 : event.ctrlKey ? 0.012 : 0.004;
    /** @type {Pair} */
    const pixel = [event.offsetX, event.offsetY];
    handlers.onMove(pixel, pixel, -event.deltaY * zoomPerUnit);
  };
  addEventListener("keydown", (event) => {
    const isInPanel = event.target instanceof Element && event.target.closest("aside");
    if (isInPanel || event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    if (event.key === "Enter" && event.target === canvas) {
      handlers.onTap({ pixel: [x, y], isTouch: false });
    }
    const binding = KEY_BINDINGS[event.key];
    if (!binding) return;
    event.preventDefault();
    handlers.onMove([x + binding[0], y + binding[1]], [x, y], binding[2]);
  });
}
