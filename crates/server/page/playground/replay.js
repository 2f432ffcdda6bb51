// The replay's clock and controls. In each step, every search settles one cell, so the search that
// does the least work ends first.

import { getElement } from "../dom.js";

export class Replay {
  #playButton = /** @type {HTMLButtonElement} */ (getElement("play"));
  #slider = /** @type {HTMLInputElement} */ (getElement("position"));
  /** Each option's value is in steps per second. */
  #speedSelect = /** @type {HTMLSelectElement} */ (getElement("speed"));
  #stepCount = 0;
  /** In steps. It is fractional, because a slow replay advances by less than a step per frame. */
  #position = 0;
  /** @type {number | undefined} Defined while playing. */
  #frameId;
  #onStep;

  /** @param {(stepCount: number) => void} onStep Receives the number of completed steps. */
  constructor(onStep) {
    this.#onStep = onStep;
    this.#playButton.onclick = () =>
      this.#frameId === undefined ? this.play() : this.#pauseAt(this.#position);
    this.#slider.oninput = () => this.#pauseAt(this.#slider.valueAsNumber);
  }

  /** @param {number} stepCount The length of the new replay, which is paused at its end. */
  load(stepCount) {
    this.#stepCount = stepCount;
    this.#slider.max = String(stepCount);
    this.#slider.disabled = this.#playButton.disabled = stepCount === 0;
    this.#pauseAt(stepCount);
  }

  /** Resumes the replay, or restarts it if it has ended. */
  play() {
    this.#playFrom(this.#position < this.#stepCount ? this.#position : 0);
  }

  /** @param {number} position */
  #playFrom(position) {
    if (position >= this.#stepCount) return this.#pauseAt(this.#stepCount);
    const startMs = performance.now();
    this.#frameId = requestAnimationFrame(() => {
      const elapsedSeconds = (performance.now() - startMs) / 1000;
      this.#playFrom(position + elapsedSeconds * Number(this.#speedSelect.value));
    });
    this.#renderPosition(position, "Pause");
  }

  /** @param {number} position */
  #pauseAt(position) {
    if (this.#frameId !== undefined) cancelAnimationFrame(this.#frameId);
    this.#frameId = undefined;
    this.#renderPosition(position, position < this.#stepCount ? "Resume" : "Replay");
  }

  /** @type {(position: number, buttonLabel: string) => void} */
  #renderPosition(position, buttonLabel) {
    this.#position = position;
    this.#slider.valueAsNumber = position;
    // Replacing the text in every frame would make screen readers repeat it.
    if (this.#playButton.textContent !== buttonLabel) this.#playButton.textContent = buttonLabel;
    this.#onStep(Math.floor(position));
  }
}
