// Gives each Python a new worker, one after the other. They share only WebAssembly's machine code,
// which takes seconds to make. No student's code runs on this thread.

import { Worker } from "node:worker_threads"; // only this kind can get the stack for deep recursion
import { readParts } from "./parts.js";

const START = 2, END = 3; // first bytes of requests; see server.py
const ASKED = 10, TICK = 12; // signals, which guest.py handles
const shared = () => new Int32Array(new SharedArrayBuffer(4));
const [parts, script] = [await readParts(Deno), new URL(`data:text/javascript,import "${inMemory("worker.js")}"`)];
let running;

Deno.permissions.revokeSync({ name: "read" }); // its only permission. All else comes down the pipe.

// The address of a copy of one of our modules, which can be imported without any permission.
function inMemory(name) {
  const text = Deno.readTextFileSync(name).replace(/(?<=^import .* from ")\.\/[^"]+/gm, inMemory);
  return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
}

async function read(size) {
  const bytes = new Uint8Array(size);
  for (let done = 0; done < size;) done += (done ? Deno.stdin.readSync(bytes.subarray(done)) : await Deno.stdin.read(bytes)) ?? Deno.exit();
  return bytes;
}

const nextRequest = async () => read(new DataView((await read(4)).buffer).getUint32(0));

async function start(orders) {
  const [memory, files] = [await nextRequest(), await nextRequest()];
  const { port1: requests, port2: port } = new MessageChannel();
  const worker = new Worker(script, { resourceLimits: { stackSizeMb: Number(Deno.args[0]) } });
  const [arrived, signal] = [shared(), shared()];
  // Deno looks through each byte of an array that arrives there, but not into a Map or a buffer.
  const given = new Map(Object.entries({ ...orders, parts, memory, files, port, arrived, signal }));
  worker.postMessage(given, [port, memory.buffer, files.buffer]);
  const timers = [setInterval(() => Atomics.compareExchange(signal, 0, 0, TICK), 50)];
  const hasEnded = new Promise((resolve) => worker.once("message", resolve));
  return {
    interrupt: () => timers.push(setInterval(() => Atomics.store(signal, 0, ASKED), 2)),
    give(request) {
      requests.postMessage(request.buffer, [request.buffer]);
      Atomics.add(arrived, 0, 1);
      Atomics.notify(arrived, 0);
    },
    async end() {
      this.give(Uint8Array.of(END));
      await hasEnded;
      timers.forEach(clearInterval);
      requests.close();
      await worker.terminate();
      globalThis.gc(); // this thread makes too little garbage of its own to free that Python soon
    },
  };
}

for (;;) {
  const request = await nextRequest();
  if (request[0] === START) running = await start(JSON.parse(new TextDecoder().decode(request.subarray(1))));
  else if (request[0] === END) await running.end().then(() => Deno.stdout.writeSync(request.subarray(1)));
  else if (request.length) running.give(request);
  else running.interrupt();
}
