// Calls the server.

import { documents } from "./ndjson.js";

/** @import { Calls, Done, Progress } from "./types.js" */

const token = new URLSearchParams(location.search).get("token") ?? "";
const GONE = "the server does not answer; start `gatewright ui` again, and open the URL that it prints";

/** The server has stopped, or another has taken its port. */
export class Unanswered extends Error {}

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
export async function post(name, body, signal) {
  const headers = { authorization: `Bearer ${encodeURIComponent(token)}`, "content-type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Unanswered(GONE);
  });
  if (!response.ok) throw new (response.status === 401 ? Unanswered : Error)((await response.json()).error);
  return response;
}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {object} [body]
 * @returns {Promise<Calls[Name]>}
 */
export async function call(name, body = {}) {
  return (await post(name, body)).json();
}

/**
 * Starts a run and follows it. However it ends, that is given as a `done` event.
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(event: Progress) => void} onProgress
 * @returns {Promise<Done>}
 */
export async function follow(name, body, signal, onProgress) {
  /** @type {Done} */
  let done = { type: "done", verdict: "ERROR", error: GONE };
  try {
    const stream = (await post(name, body, signal)).body;
    for await (const line of stream ? documents(stream) : []) {
      const event = /** @type {Progress | Done} */ (line);
      if (event.type === "done") done = event;
      else onProgress(event);
    }
  } catch (error) {
    // A connection that breaks gives a TypeError, whose words help nobody.
    if (error instanceof Error && !(error instanceof TypeError)) done.error = error.message;
  }
  return signal.aborted ? { type: "done", verdict: "CANCELLED" } : done;
}

/**
 * Wraps `work` so that one call runs at a time, and any calls meanwhile become one more.
 * @param {() => Promise<void>} work
 * @returns {() => Promise<void>} Settles when the work has caught up with this call.
 */
export function coalesced(work) {
  /** @type {Promise<void> | null} */
  let waiting = null;
  let running = Promise.resolve();
  const start = () => {
    waiting = null;
    return (running = work());
  };
  return () => (waiting ??= running.then(start, start));
}
