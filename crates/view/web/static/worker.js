// Runs the solvers, as WebAssembly, off the page's thread. `crates/wasm` is the other side.

/**
 * @typedef {object} Solvers
 * @property {WebAssembly.Memory} memory
 * @property {(bytes: number) => number} reserve
 * @property {(seconds: number) => number} answer
 * @property {() => number} message_start
 * @property {() => number} message_length
 */

/** @type {Promise<WebAssembly.Module>} */
let compiled;
/** @type {Solvers | undefined} */
let solvers;

/** @param {{route: string, body: string, seconds: number}} question */
async function answer({ route, body, seconds }) {
  const imports = { clock: { milliseconds: () => performance.now() } };
  solvers ??= /** @type {Solvers} */ ((await WebAssembly.instantiate(await compiled, imports)).exports);
  const { memory, reserve, message_start, message_length } = solvers;
  const question = new TextEncoder().encode(`${route}\n${body}`);
  // Addresses come as signed numbers, and each call may move the memory.
  const start = reserve(question.length) >>> 0;
  new Uint8Array(memory.buffer, start).set(question);
  const status = solvers.answer(seconds);
  const text = new TextDecoder().decode(
    new Uint8Array(memory.buffer, message_start() >>> 0, message_length()),
  );
  return { status, text };
}

addEventListener("message", async ({ data, ports: [reply] }) => {
  if (data.wasm) return void (compiled = WebAssembly.compile(data.wasm));
  try {
    reply.postMessage(await answer(data));
  } catch (error) {
    // A panic leaves the memory in no state to go on with.
    solvers = undefined;
    reply.postMessage({ status: 500, text: `The solver failed at that (${error}).` });
  }
});
