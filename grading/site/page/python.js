// Gives tasks to a worker, one after the other, and starts a new worker whenever one is ended.

const SILENT_SECONDS = 8; // after which Python is stuck where it cannot be interrupted
const MOST_RESTARTS = 30;
const MOST_HEAP = 400 * 2 ** 20; // it never shrinks

export class Stopped extends Error {}

export class Python {
  #setup; #worker; #abort;
  #queue = Promise.resolve();
  #stops = 0;
  starts = 0;

  constructor(site, archives) {
    this.#setup = { root: new URL(".", location.href).href, runtime: site.pyodide, archives };
  }

  // `listener` has begin(), called whenever the task starts afresh, and show(kind, content).
  do(task, work, args, listener = {}) {
    const stops = this.#stops;
    const run = async () => {
      const hung = {};
      for (;;) {
        if (stops !== this.#stops) throw new Stopped();
        const { result, place, error } = await this.#attempt([task, work, args], hung, listener);
        if (!error) return result;
        if (!place || hung[place] || Object.keys(hung).length > MOST_RESTARTS) throw new Error(error);
        hung[place] = error === "timeout" ? error : "died";
      }
    };
    return (this.#queue = this.#queue.then(run, run));
  }

  stop() {
    this.#stops++;
    this.#end();
    this.#abort?.(new Stopped());
  }

  #end() {
    this.#worker?.terminate();
    this.#worker = null;
  }

  #attempt(request, hung, listener) {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.starts++;
    }
    let place = "", silent = 0, watch;
    return new Promise((resolve, reject) => {
      const fail = (error) => { this.#end(); resolve({ place, error }); };
      this.#abort = reject;
      // It counts ticks, since the clock also runs while a tablet sleeps.
      watch = setInterval(() => place && ++silent > SILENT_SECONDS && fail("timeout"), 1000);
      this.#worker.onerror = (event) => fail(event.message || "The worker did not start.");
      this.#worker.onmessage = ({ data }) => {
        silent = 0;
        place = data.place ?? place;
        if (data.hasBegun) listener.begin?.();
        if (data.kind) listener.show?.(data.kind, data.content);
        if (data.error) fail(data.error);
        if (data.heap > MOST_HEAP && request[0] !== "cell") this.#end();
        if (data.isDone) resolve(data);
      };
      this.#worker.postMessage({ setup: this.#setup, request, hung });
    }).finally(() => clearInterval(watch));
  }
}
