// Asking Rust, which alone knows the rules: over HTTP, or through the static page that frames this one.

/**
 * @typedef {object} Host the static page
 * @property {(route: string, body: string) => Promise<{status: number, text: string}>} send
 * @property {(files: Blob[], beside: unknown) => Promise<void>} open shows files in place of this page
 * @property {boolean} resumes whether any stored game of this kind will do to begin with
 */

/** @type {Host | undefined} */
export const host = /** @type {any} */ (frameElement)?.gridwright;

/** The question never got its answer, which says nothing against the question. */
export class Unanswered extends Error {}

/** @type {Host["send"]} */
async function post(route, body) {
  try {
    const reply = await fetch(route, { method: "POST", body });
    return { status: reply.status, text: await reply.text() };
  } catch {
    throw new Unanswered("The server has stopped. Run the same command again to go on from here.");
  }
}

/**
 * @param {string} route
 * @param {unknown} question
 * @param {Host["send"]} [send]
 * @returns {Promise<any>}
 */
export async function ask(route, question, send = host?.send ?? post) {
  const { status, text } = await send(route, JSON.stringify(question));
  if (status === 200) return JSON.parse(text);
  throw status === 400 ? new Error(text) : new Unanswered(text);
}
