/**
 * A value that notifies its subscribers when it is set.
 * @template T
 */
export class Observable {
  /** @type {(() => void)[]} */
  #subscribers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    this.#subscribers.forEach((subscriber) => subscriber());
  }

  /** @param {() => void} subscriber */
  subscribe(subscriber) {
    this.#subscribers.push(subscriber);
  }
}

/**
 * Calls `callback` now, and whenever one of `observables` is set.
 * @type {(observables: Observable<any>[], callback: () => void) => void}
 */
export function observe(observables, callback) {
  observables.forEach((observable) => observable.subscribe(callback));
  callback();
}
