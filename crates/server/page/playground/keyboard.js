// Editing with the keyboard.

import { clampCell, moveEndpoint, paintCells } from "./scene.js";

/** @import { Board } from "./board.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Cell } from "./scene.js" */

/**
 * Adds a cursor, shared by `boards`, and the keys that move it and edit its cell.
 * @type {(boards: Board[], editor: Editor) => void}
 */
export function handleBoardKeys(boards, editor) {
  // The marker would hide a cursor on the start cell.
  let cursor = clampCell([editor.scene.from[0] + 1, editor.scene.from[1]]);

  /** @param {Cell} offset */
  const moveCursor = ([offsetX, offsetY]) => {
    cursor = clampCell([cursor[0] + offsetX, cursor[1] + offsetY]);
    for (const board of boards) board.renderCursor(cursor);
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actionsByKey = {
    arrowleft: () => moveCursor([-1, 0]),
    arrowright: () => moveCursor([1, 0]),
    arrowup: () => moveCursor([0, -1]),
    arrowdown: () => moveCursor([0, 1]),
    " ": () => editor.commit(paintCells(editor.scene, [cursor], editor.brush)),
    a: () => editor.commit(moveEndpoint(editor.scene, "from", cursor)),
    b: () => editor.commit(moveEndpoint(editor.scene, "to", cursor)),
  };

  for (const board of boards) {
    board.renderCursor(cursor);
    board.surface.onkeydown = (event) => {
      const action = actionsByKey[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
  }
}

/** @type {(editor: Editor) => void} Binds Ctrl+Z to undo, and Ctrl+Shift+Z to redo. */
export function handleUndoKeys(editor) {
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) editor.redo();
    else editor.undo();
  });
}
