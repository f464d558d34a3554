// One Python. The page ends this worker to stop it, so nothing here is worth keeping.

import { boot } from "./boot.js";
import { unpack } from "./files.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const SIGINT = 2;
const MEGABYTE = 2 ** 20;
const MOST_HANGS = 2; // after which code that is known to hang gets no new chance, since each takes seconds

let perform, heap;
let hung = {}; // the places at which an earlier worker had to be ended, and why
let place = "", deadline = Infinity, ceiling = Infinity, lastBeat = 0, looks = 0;

// For harness/execution/in_browser.py, and inside/.
const page = {
  show: (kind, content) => postMessage({ kind, content }),
  arm(where, seconds, megabytes, isSuspect) {
    if (where !== place) postMessage({ state: { place: (place = where), seconds } });
    if (hung[where]) return hung[where];
    if (isSuspect && Object.keys(hung).length >= MOST_HANGS) return "timeout";
    deadline = performance.now() + 1000 * seconds;
    ceiling = heap() + megabytes * MEGABYTE;
    return "";
  },
  disarm() { deadline = ceiling = Infinity; },
  breach: () => (heap() > ceiling ? "MemoryError" : "timeout"),
};

// Python looks into this buffer for a signal every few steps. With a getter in its place, no second
// thread has to write there, which would need special headers from the server.
const signals = {
  get 0() {
    if (++looks % 8) return 0;
    const now = performance.now();
    if (now - lastBeat > 500) postMessage({ beat: (lastBeat = now) });
    if (now < deadline && heap() <= ceiling) return 0;
    deadline = now + 2;
    return SIGINT;
  },
  set 0(_) {},
};

async function makeMemory(parts) {
  const python = await boot({ loadPyodide, createPyodideModule, ...parts }, { _makeSnapshot: true });
  unpack(python.FS, parts.files);
  python.runPython(new TextDecoder().decode(parts.opening));
  return python.makeMemorySnapshot();
}

async function start(parts) {
  const python = await boot({ loadPyodide, createPyodideModule, ...parts }, { _loadSnapshot: parts.memory });
  for (const name of ["files", "course"]) unpack(python.FS, parts[name]);
  python.registerJsModule("page", page);
  perform = python.pyimport("inside.tasks").perform;
  heap = () => python._module.HEAPU8.length;
  python.setInterruptBuffer(signals);
}

let started;
onmessage = async ({ data }) => {
  try {
    if (!data.request) return postMessage({ memory: await makeMemory(data.parts) });
    await (started ??= start(data.parts));
    postMessage({ state: { hasBegun: true } });
    [hung, place] = [data.hung, ""];
    postMessage({ isDone: true, result: JSON.parse(perform(JSON.stringify(data.request))), heap: heap() });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
