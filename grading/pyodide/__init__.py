"""Python as WebAssembly. Under Deno it is the portable sandbox, and in a browser the site."""
