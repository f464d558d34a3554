// What boot.js needs of Pyodide's files.

export async function readParts(system) {
  const read = (name) => system.readFileSync(new URL(name, import.meta.url));
  return { module: await WebAssembly.compile(read("pyodide.asm.wasm")), stdlib: read("python_stdlib.zip"), lock: read("pyodide-lock.json") };
}
