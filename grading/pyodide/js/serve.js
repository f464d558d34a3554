// Gives each Python a new worker, one after the other. They share only WebAssembly's machine code,
// which takes seconds to make. No student's code runs on this thread.

import { readParts } from "./parts.js";

const START = 2, END = 3; // first bytes of requests; see server.py
const ASKED = 10, TICK = 12; // signals, which guest.py handles
const parts = await readParts(Deno);
const shared = () => new Int32Array(new SharedArrayBuffer(4));
let running;

async function read(size) {
  const bytes = new Uint8Array(size);
  for (let done = 0; done < size;) done += (await Deno.stdin.read(bytes.subarray(done))) ?? Deno.exit();
  return bytes;
}

function start(orders) {
  const { port1: requests, port2: port } = new MessageChannel();
  const [memory, files] = ["memory", "files"].map((name) => Deno.readFileSync(`${orders.image}/${name}`));
  const worker = new Worker(new URL("nest.js", import.meta.url), { type: "module", deno: { permissions: { read: "inherit" } } });
  const [arrived, signal] = [shared(), shared()];
  worker.postMessage({ ...orders, parts, memory, files, port, arrived, signal }, [port, memory.buffer, files.buffer]);
  const timers = [setInterval(() => Atomics.compareExchange(signal, 0, 0, TICK), 50)];
  const hasEnded = new Promise((resolve) => { worker.onmessage = resolve; });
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
      worker.terminate();
    },
  };
}

for (;;) {
  const request = await read(new DataView((await read(4)).buffer).getUint32(0));
  if (request[0] === START) running = start(JSON.parse(new TextDecoder().decode(request.subarray(1))));
  else if (request[0] === END) await running.end().then(() => Deno.stdout.writeSync(request.subarray(1)));
  else if (request.length) running.give(request);
  else running.interrupt();
}
