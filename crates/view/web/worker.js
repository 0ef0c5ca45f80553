// Runs the solvers, as WebAssembly, off the page's thread. `crates/wasm` is the other side.

/**
 * @typedef {object} Solvers
 * @property {WebAssembly.Memory} memory
 * @property {(bytes: number) => number} reserve
 * @property {(megabytes: number) => number} answer
 * @property {() => number} message_start
 * @property {() => number} message_length
 */

/** @type {Solvers | undefined} */
let solvers;
/** @type {MessagePort} */
let asker;

/** @param {number} [status] none for news */
function post(status) {
  // Addresses come as signed numbers, and each call may move the memory.
  const { memory, message_start, message_length } = /** @type {Solvers} */ (solvers);
  const text = new TextDecoder().decode(
    new Uint8Array(memory.buffer, message_start() >>> 0, message_length()),
  );
  asker.postMessage({ status, text });
}

addEventListener("message", ({ data: { module, route, body, megabytes }, ports: [port] }) => {
  asker = port;
  try {
    const imports = { clock: { milliseconds: () => performance.now() }, page: { hear: () => post() } };
    solvers ??= /** @type {Solvers} */ (new WebAssembly.Instance(module, imports).exports);
    const question = new TextEncoder().encode(`${route}\n${body}`);
    const start = solvers.reserve(question.length) >>> 0;
    new Uint8Array(solvers.memory.buffer, start).set(question);
    post(solvers.answer(megabytes));
  } catch (error) {
    // A panic leaves the memory in no state to go on with.
    solvers = undefined;
    port.postMessage({ status: 500, text: `The solver failed at that (${error}).` });
  }
});
