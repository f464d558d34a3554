// All that a worker needs to start Python at once. Its memory after the imports is made here on the
// first visit, and kept if the browser has room.

let image; // it stays, so that a worker can start even after the teacher has replaced the site

export function imageOf(site) {
  return (image ??= fetchImage(site).catch((error) => { image = null; throw error; }));
}

export const newWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });

async function fetchImage(site) {
  const version = site.parts.files + site.parts.opening + site.parts.wasm;
  const kept = inStore((store) => store.get(site.id));
  const parts = Object.fromEntries(await Promise.all(Object.entries(site.parts).map(fetchPart)));
  if ((await kept)?.version === version) return { ...parts, memory: (await kept).memory };
  const worker = newWorker();
  const memory = await new Promise((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.memory));
    worker.postMessage({ parts });
  }).finally(() => worker.terminate());
  inStore((store) => store.put({ version, memory }, site.id));
  return { ...parts, memory };
}

async function fetchPart([name, place]) {
  const unpacked = new Response((await fetch(place)).body.pipeThrough(new DecompressionStream("gzip")), { headers: { "content-type": "application/wasm" } });
  return name === "wasm" ? ["module", await WebAssembly.compileStreaming(unpacked)] : [name, new Uint8Array(await unpacked.arrayBuffer())];
}

// Gives nothing if the browser refuses.
async function inStore(ask) {
  const answer = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
  try {
    const opening = indexedDB.open("celltower python");
    opening.onupgradeneeded = () => opening.result.createObjectStore("images");
    return await answer(ask((await answer(opening)).transaction("images", "readwrite").objectStore("images")));
  } catch {
    return undefined;
  }
}
