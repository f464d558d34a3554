// Only a web worker has permissions apart from its parent's, and only Node's kind of worker can be
// given the stack that deep recursion needs. So Python's worker is started from inside the former.

import { Worker } from "node:worker_threads";

const worker = new Worker(new URL("worker.js", import.meta.url), { resourceLimits: { stackSizeMb: Number(Deno.args[0]) } });
worker.once("message", (word) => postMessage(word));
onmessage = ({ data }) => {
  // Deno looks through each byte of an array that arrives there, but not into a Map or a buffer.
  worker.postMessage(new Map(Object.entries(data)), [data.port, data.memory.buffer, data.files.buffer]);
};
