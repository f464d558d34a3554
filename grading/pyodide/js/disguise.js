// Import this before Pyodide. It then believes in a browser, where it asks nothing of the system.

export const system = Deno;

delete globalThis.process;
delete globalThis.Deno;
Object.assign(globalThis, { self: globalThis, WorkerGlobalScope: Object });
if (!globalThis.location) Object.defineProperty(globalThis, "location", { value: new URL("python:/") });
