// Calls to the server, and the session's token. It is no cookie: a Mini App's frame may not have those.

const PATIENCE_MS = 40_000; // The server holds a request for 25 s at most.
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;

/** The server's own refusal. Any other failure may pass, and the call can be made again. */
export class Refused extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * A browser may forbid storage. The session then lasts as long as the page.
 * @param {"sessionStorage" | "localStorage"} store
 * @param {string} name
 */
export function recall(store, name) {
  try {
    return window[store].getItem(`playhall.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {"sessionStorage" | "localStorage"} store
 * @param {string} name
 * @param {string} value
 */
export function remember(store, name, value) {
  try {
    window[store].setItem(`playhall.${name}`, value);
  } catch {
    // As above.
  }
}

// Each tab keeps its own, so two halls can be open at once. A new tab starts with the latest.
let token = recall("sessionStorage", "token") || recall("localStorage", "token");

/**
 * @param {string} given
 * @param {boolean} isForNewTabs Not in a Mini App, where several chat accounts may share the storage.
 */
export function keepToken(given, isForNewTabs) {
  if (isForNewTabs) remember("localStorage", "token", given);
  remember("sessionStorage", "token", given);
  token = given;
}

/** Drop a token that the server no longer takes. */
export function forgetToken() {
  keepToken("", recall("localStorage", "token") === token);
}

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<unknown>} Null if the server has nothing to say.
 */
export async function call(name, body, signal) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);
  try {
    const response = await fetch(`/play/api/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
      signal: stop.signal,
    });
    if (response.status === 204) return null;
    if (response.status === 429 || response.status > 500) throw new Error(`HTTP ${response.status}`);
    const answer = await response.json();
    if (!response.ok) throw new Refused(response.status, answer.message);
    return answer;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * Wait before the next try: longer after each failure, and not in step with other pages.
 * @param {number} failures
 */
export function pause(failures) {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return new Promise((resolve) => setTimeout(resolve, longest * (0.5 + Math.random() / 2)));
}

/**
 * Make a call that is safe to repeat, until it gets an answer or has failed `tries` times.
 * @param {string} name
 * @param {object} body
 * @param {number} tries
 * @param {() => void} onFailure
 */
export async function insist(name, body, tries, onFailure) {
  for (let failures = 1; ; failures++) {
    try {
      return await call(name, body);
    } catch (error) {
      if (error instanceof Refused || failures >= tries) throw error;
      onFailure();
      await pause(failures);
    }
  }
}

/** A request's key. `crypto.randomUUID` is missing from pages that are served without TLS. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (each) => each.toString(16).padStart(8, "0")).join("");
}
