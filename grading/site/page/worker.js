// One Python. The page ends this worker to stop it, so nothing here is worth keeping.

const SIGINT = 2;
const MEGABYTE = 2 ** 20;

let perform, heap;
let hung = {}; // the places at which an earlier worker had to be ended, and why
let place = "", deadline = Infinity, ceiling = Infinity, lastBeat = 0, looks = 0;

// For harness/code/in_browser.py and inside/screen.py.
const page = {
  show: (kind, content) => postMessage({ kind, content }),
  arm(where, seconds, megabytes) {
    if (where !== place) postMessage({ place: (place = where) });
    if (hung[where]) return hung[where];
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

async function start({ root, runtime, archives }) {
  const downloads = archives.map(async (name) => {
    const response = await fetch(new URL(name, root));
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    return response.arrayBuffer();
  });
  const indexURL = new URL(`${runtime}/`, root).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const env = { PYTHONHASHSEED: "0", HOME: "/course", COLUMNS: "72" };
  const pyodide = await loadPyodide({ indexURL, env });
  const libraries = pyodide.runPython("__import__('site').getsitepackages()[0]");
  for (const [number, data] of (await Promise.all(downloads)).entries()) {
    pyodide.unpackArchive(data, "zip", { extractDir: number ? libraries : "/course" });
  }
  pyodide.registerJsModule("page", page);
  perform = pyodide.runPython(`__import__("inside.start").start.started()`);
  heap = () => pyodide._module.HEAPU8.length;
  pyodide.setInterruptBuffer(signals);
}

let started;
onmessage = async ({ data }) => {
  try {
    await (started ??= start(data.setup));
    postMessage({ hasBegun: true });
    [hung, place] = [data.hung, ""];
    postMessage({ isDone: true, result: JSON.parse(perform(JSON.stringify(data.request))), heap: heap() });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
