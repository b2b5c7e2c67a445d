/** Calls to the portal's own API, as the signed-in person. */

export class ApiError extends Error {
  /**
   * @param {string} message fit to show to a user
   * @param {number} status 0 if the server could not be reached
   * @param {any} [body]
   */
  constructor(message, status, body) {
    super(message);
    this.status = status;
    this.body = body;
  }
}

export function csrfToken() {
  return document.cookie.match(/(?:^|; )crowdlens_csrf=([^;]*)/)?.[1] ?? "";
}

/**
 * The sentences of an error reply, however deep its fields nest.
 * @param {unknown} body
 * @returns {string[]}
 */
function sentences(body) {
  if (typeof body === "string") return [body];
  return Object.values(body ?? {}).flatMap(sentences);
}

/**
 * Like `fetch`, with the CSRF token, an optional `json` body, and an ApiError unless the reply is a success.
 * @param {string} url
 * @param {RequestInit & {json?: unknown}} [options]
 * @returns {Promise<Response>}
 */
export async function request(url, { json, ...options } = {}) {
  const headers = new Headers(options.headers);
  headers.set("X-CSRFToken", csrfToken());
  if (json !== undefined) {
    headers.set("Content-Type", "application/json");
    options.body = JSON.stringify(json);
  }
  const response = await fetch(url, { ...options, headers }).catch((error) => {
    throw options.signal?.aborted ? error : new ApiError("The server cannot be reached.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) throw new ApiError("You have been signed out. Sign in again to go on.", 401);
  const body = await response.json().catch(() => null);
  throw new ApiError(sentences(body).join(" ") || `The server answered ${response.status}.`, response.status, body);
}

/**
 * Like `request`, but returns the reply's JSON, or null if it has no body.
 * @param {string} url
 * @param {RequestInit & {json?: unknown}} [options]
 * @returns {Promise<any>}
 */
export async function api(url, options) {
  const response = await request(url, options);
  return response.status === 204 ? null : response.json();
}
