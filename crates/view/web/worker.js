// Runs the solvers, as WebAssembly, off the page's thread. `crates/wasm` is the other side.

/** @typedef {{memory: WebAssembly.Memory, answer: (bytes: number, megabytes: number) => void}} Solvers */

/** @type {Solvers | undefined} */
let solvers;
/** @type {{question: Uint8Array, port: MessagePort}} */
let asked;

/** @type {(start: number, length?: number) => Uint8Array} Addresses come as signed numbers. */
const bytesAt = (start, length) =>
  new Uint8Array(/** @type {Solvers} */ (solvers).memory.buffer, start >>> 0, length);

const page = {
  ask: (/** @type {number} */ start) => bytesAt(start).set(asked.question),
  /** @type {(status: number, start: number, length: number) => void} */
  hear: (status, start, length) =>
    asked.port.postMessage({ status, text: new TextDecoder().decode(bytesAt(start, length)) }),
};

addEventListener("message", ({ data: { module, route, body, megabytes }, ports: [port] }) => {
  try {
    asked = { question: new TextEncoder().encode(`${route}\n${body}`), port };
    const imports = { clock: { milliseconds: () => performance.now() }, page };
    solvers ??= /** @type {Solvers} */ (new WebAssembly.Instance(module, imports).exports);
    solvers.answer(asked.question.length, megabytes);
  } catch (error) {
    // A panic leaves the memory in no state to go on with.
    solvers = undefined;
    port.postMessage({ status: 500, text: `The solver failed at that (${error}).` });
  }
});
