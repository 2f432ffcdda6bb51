// The current scene, the brush and the undo history.

import { COSTS, isSameScene } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** A drag previews many scenes and commits the last one, so it is a single undo step. */
export class Editor {
  brush = COSTS.wall;
  /** The committed scenes, oldest first. Those after `#index` have been undone. */
  #history;
  #index = 0;
  #listeners;

  /**
   * @param {Scene} scene
   * @param {{onChange: () => void, onCommit: () => void}} listeners `onChange` is called when
   *   `scene` changes, previews included. `onCommit` is called after a commit, an undo or a redo.
   */
  constructor(scene, listeners) {
    this.scene = scene;
    this.#history = [scene];
    this.#listeners = listeners;
  }

  get canUndo() {
    return this.#index > 0;
  }

  get canRedo() {
    return this.#index < this.#history.length - 1;
  }

  /** @param {Scene} scene */
  preview(scene) {
    if (isSameScene(scene, this.scene)) return;
    this.scene = scene;
    this.#listeners.onChange();
  }

  discardPreview() {
    this.preview(this.#history[this.#index]);
  }

  /** @param {Scene} scene */
  commit(scene) {
    if (isSameScene(scene, this.#history[this.#index])) return this.discardPreview();
    this.#history = [...this.#history.slice(0, this.#index + 1), scene];
    this.#selectScene(this.#index + 1);
  }

  undo() {
    if (this.canUndo) this.#selectScene(this.#index - 1);
  }

  redo() {
    if (this.canRedo) this.#selectScene(this.#index + 1);
  }

  /** @param {number} index An index into `#history`. */
  #selectScene(index) {
    this.#index = index;
    this.preview(this.#history[index]);
    this.#listeners.onCommit();
  }
}
