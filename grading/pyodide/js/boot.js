// Starts Pyodide from bytes, so that it needs no permission, no MIME type and no fixed address.

// `parts` has loadPyodide, createPyodideModule, the compiled `module`, and the bytes of `stdlib` and `lock`.
export async function boot({ loadPyodide, createPyodideModule: create, module, stdlib, lock }, options) {
  async function createPyodideModule(settings) {
    const made = await create(settings);
    // Pyodide does not make room for a snapshot that is larger than its first memory.
    if (settings.INITIAL_MEMORY > made.HEAPU8.length + 2 ** 16) made._malloc(settings.INITIAL_MEMORY);
    return made;
  }

  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  globalThis.fetch = async () => ({ ok: true, arrayBuffer: async () => stdlib });
  WebAssembly.instantiateStreaming = async (_, imports) => ({ module, instance: await WebAssembly.instantiate(module, imports) });
  try {
    const [env, lockFileContents] = [{ PYTHONHASHSEED: "0", COLUMNS: "72" }, new TextDecoder().decode(lock)];
    return await loadPyodide({ indexURL: "python:/", createPyodideModule, lockFileContents, env, ...options });
  } finally {
    [globalThis.fetch, WebAssembly.instantiateStreaming] = [fetch, instantiateStreaming];
  }
}
