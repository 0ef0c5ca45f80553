// The static page's stand-in for the server.

/** These take their time, so they have a worker of their own. */
const SEARCHES = /\/(solve|review|watch)$/;

export class Solvers {
  #script;
  #wasm;
  /** @type {Map<boolean, Worker>} By whether it searches. */
  #workers = new Map();

  /**
   * @param {string} script of a worker
   * @param {string} base64 the WebAssembly
   */
  constructor(script, base64) {
    this.#script = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const bytes = atob(base64);
    this.#wasm = new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
  }

  /**
   * @param {string} route
   * @param {string} body
   * @param {number} seconds that a search may take
   * @returns {Promise<{status: number, text: string}>}
   */
  send(route, body, seconds) {
    const { port1, port2 } = new MessageChannel();
    this.#worker(SEARCHES.test(route)).postMessage({ route, body, seconds }, [port2]);
    return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  }

  /** Ends the searches of a page that has been left. They get no answer. */
  stopSearching() {
    this.#workers.get(true)?.terminate();
    this.#workers.delete(true);
  }

  /** @param {boolean} searches */
  #worker(searches) {
    const known = this.#workers.get(searches);
    if (known) return known;
    const worker = new Worker(this.#script);
    worker.postMessage({ wasm: this.#wasm });
    this.#workers.set(searches, worker);
    return worker;
  }
}
