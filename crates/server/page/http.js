// JSON requests, with a timeout, bounded retries, and error messages that are fit to display.

import { capitalise } from "./format.js";

/**
 * The `cause` of a server error, as the HTTP API documents it.
 * @typedef {{type: string, coordinate?: number, leg?: number, distance?: number | null,
 *   limit?: string, max_value?: number | null}} ErrorCause
 */

const TIMEOUT_MS = 15_000;
/** The delay before each retry. */
const RETRY_DELAYS_MS = [300, 1000];

/** A failed request. */
export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {string} code The server's error code, or `Unreachable`, `Timeout` or `Unavailable`.
   * @param {boolean} isTransient Whether the same request may succeed later.
   * @param {ErrorCause} [serverCause]
   */
  constructor(message, code, isTransient, serverCause) {
    super(message);
    this.code = code;
    this.isTransient = isTransient;
    this.serverCause = serverCause;
  }
}

/** @type {(delayMs: number) => Promise<void>} */
const sleep = (delayMs) => new Promise((resolve) => setTimeout(resolve, delayMs));

/**
 * Returns the parsed body of a response, or throws the error that it reports.
 * @type {(status: number, text: string) => any}
 */
function parseResponse(status, text) {
  let body;
  try {
    body = JSON.parse(text);
  } catch {
    // A proxy in front of the server reports its errors in HTML.
  }
  if (body && status < 300) return body;
  if (body?.message && status < 500) {
    throw new RequestError(capitalise(body.detail ?? body.message), body.code, false, body.cause);
  }
  const message = `The server is not available at the moment (HTTP status ${status}).`;
  throw new RequestError(message, "Unavailable", true);
}

/** @type {(path: string, options: RequestInit) => Promise<any>} */
async function fetchOnce(path, options) {
  const timeout = new AbortController();
  const timerId = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const signal = AbortSignal.any([timeout.signal, ...(options.signal ? [options.signal] : [])]);
  let response, text;
  try {
    response = await fetch(path, { ...options, signal });
    text = await response.text();
  } catch {
    options.signal?.throwIfAborted();
    throw timeout.signal.aborted
      ? new RequestError(`The server did not answer in ${TIMEOUT_MS / 1000} s.`, "Timeout", true)
      : new RequestError("The server cannot be reached.", "Unreachable", true);
  } finally {
    clearTimeout(timerId);
  }
  return parseResponse(response.status, text);
}

/**
 * Fetches a JSON document. Rejects with a `RequestError`, or with the reason of `options.signal`.
 * A timeout is not retried, because that would add load to a server that is already too slow.
 * @type {(path: string, options?: RequestInit) => Promise<any>}
 */
export async function fetchJson(path, options = {}) {
  for (const delayMs of RETRY_DELAYS_MS) {
    try {
      return await fetchOnce(path, options);
    } catch (error) {
      const isRetryable =
        error instanceof RequestError && error.isTransient && error.code !== "Timeout";
      if (!isRetryable) throw error;
    }
    await sleep(delayMs);
  }
  return fetchOnce(path, options);
}

/**
 * Posts `body` as JSON. Retries are safe, because no request changes the server's state.
 * @type {(path: string, body: unknown, signal?: AbortSignal) => Promise<any>}
 */
export const postJson = (path, body, signal) =>
  fetchJson(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });
