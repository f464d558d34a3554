// One Python, with no permission. It is also left no means to ask for anything: of JavaScript's
// globals only the language's own stay, and nothing that waits for the event loop ever gets its turn.

import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import { system } from "./disguise.js";
import { boot } from "./boot.js";
import { unpack, walk } from "./files.js";
import createPyodideModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

const FILES = 0, STAMPS = 1, END = 3; // first bytes of requests; see server.py
const PAGE = 2 ** 16;
const HARMLESS = new RegExp(`^(globalThis|Object|Function|Boolean|Number|BigInt|String|Symbol|Math|Date|JSON|RegExp|Promise|Proxy|Reflect|Intl|Atomics|DataView|WebAssembly|FinalizationRegistry|WeakRef|Iterator|isNaN|isFinite|parse(Int|Float)|eval|Text(En|De)coder|performance|crypto|\\w*(Array|ArrayBuffer|Map|Set|Error))$`);
const [tell, leave] = [parentPort.postMessage.bind(parentPort), close.bind(globalThis)];

function send(text) {
  const bytes = new TextEncoder().encode(`${text}\n`);
  for (let done = 0; done < bytes.length;) done += system.stdout.writeSync(bytes.subarray(done));
}

function nextRequest({ port, arrived }) {
  for (;;) {
    const count = Atomics.load(arrived, 0);
    const buffer = receiveMessageOnPort(port)?.message;
    const request = buffer && new Uint8Array(buffer);
    if (request && request[0] !== END) return request;
    if (request) [tell, leave].forEach((step) => step("ended"));
    Atomics.wait(arrived, 0, count);
  }
}

function stripGlobals() {
  for (const name of Reflect.ownKeys(globalThis)) {
    if (!HARMLESS.test(String(name))) Reflect.deleteProperty(globalThis, name);
  }
  const nothing = () => {};
  Object.assign(globalThis, { console: new Proxy({}, { get: () => nothing }), setTimeout: nothing, clearTimeout: nothing });
}

// Memory, which holds the files too, is limited from outside. These two only name the cause.
function limit(FS, stamps, end, { heapBytes, diskBytes }) {
  const [{ grow }, { write }] = [WebAssembly.Memory.prototype, FS];
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE > heapBytes) throw new RangeError();
    return grow.call(this, pages);
  };
  let written = 0;
  FS.write = (...parts) => {
    if ((written += parts[3]) > diskBytes / 8) {
      written = 0;
      if (stamps().reduce((sum, [, size]) => sum + size, parts[3]) > diskBytes) end("disk");
    }
    return write(...parts);
  };
}

parentPort.once("message", async (entries) => {
  const given = Object.fromEntries(entries);
  const quiet = { stdin: () => null, stdout() {}, stderr() {} };
  const python = await boot({ loadPyodide, createPyodideModule, ...given.parts }, { _loadSnapshot: given.memory, ...quiet });
  const { FS } = python;
  const stamps = () => [...walk(FS, given.scratch)].slice(0, 2000).map(([path, { size, mtime }]) => [path, size, +mtime]);
  const seconds = () => (system.cpuUsage().user + system.cpuUsage().system) / 1e6 / given.slower;
  const exit = () => { for (;;) nextRequest(given); };
  const end = (error, message = "") => exit(send(JSON.stringify({ error, message, ended: true })));

  function receive() {
    for (;;) {
      const request = nextRequest(given);
      if (request[0] === FILES) unpack(FS, request.subarray(1));
      else if (request[0] === STAMPS) send(JSON.stringify(stamps()));
      else return request;
    }
  }

  unpack(FS, given.files);
  limit(FS, stamps, end, given);
  python.setInterruptBuffer(given.signal);
  const { serve } = python.pyimport("guest");
  stripGlobals();
  try {
    serve({ send, receive, seconds, exit });
  } catch (error) {
    end("died", String(error).slice(-500));
  } finally {
    exit();
  }
});
