// Gives tasks to a worker, one after the other, and starts a new worker whenever one is ended.

import { imageOf, newWorker } from "./image.js";
import { texts } from "./parts.js";

const SILENT_SECONDS = 6; // after which Python is stuck where it cannot be interrupted
const MOST_RESTARTS = 30;
const MOST_HEAP = 400 * 2 ** 20; // it never shrinks

export class Stopped extends Error {}
class Unavailable extends Error {}

export function troubleWith(error) {
  if (!(error instanceof Stopped)) console.warn(error);
  return error instanceof Stopped ? texts.stopped : error instanceof Unavailable ? texts.unavailable : texts.crashed;
}

export class Python {
  #site; #worker; #abort;
  #queue = Promise.resolve();
  #stops = 0;

  constructor(site) {
    this.#site = site;
  }

  // `listener` has begin(), called whenever the task starts afresh, and show(kind, content).
  do(task, work, args, listener = {}) {
    const stops = this.#stops;
    const run = async () => {
      const hung = {};
      const given = await imageOf(this.#site).catch((error) => { throw new Unavailable(error); });
      for (;;) {
        if (stops !== this.#stops) throw new Stopped();
        const { result, place, error, hasBegun } = await this.#attempt(given, [task, work, args], hung, listener);
        if (!error) return result;
        if (!hasBegun) throw new Unavailable(error);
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

  #attempt(given, request, hung, listener) {
    const isNew = !this.#worker;
    this.#worker ??= newWorker();
    let state = { place: "", seconds: Infinity, hasBegun: false }, silent = 0, watch;
    return new Promise((resolve, reject) => {
      const fail = (error) => { this.#end(); resolve({ ...state, error }); };
      this.#abort = reject;
      // It counts ticks, since the clock also runs while a tablet sleeps.
      watch = setInterval(() => state.place && (silent += 0.5) > Math.min(SILENT_SECONDS, state.seconds + 0.5) && fail("timeout"), 500);
      this.#worker.onerror = (event) => fail(event.message || "The worker did not start.");
      this.#worker.onmessage = ({ data }) => {
        [silent, state] = [0, { ...state, ...data.state }];
        if (data.state?.hasBegun) listener.begin?.();
        if (data.kind) listener.show?.(data.kind, data.content);
        if (data.error) fail(data.error);
        if (data.heap > MOST_HEAP && request[0] !== "cell") this.#end();
        if (data.isDone) resolve(data);
      };
      this.#worker.postMessage({ parts: isNew && given, request, hung });
    }).finally(() => clearInterval(watch));
  }
}
