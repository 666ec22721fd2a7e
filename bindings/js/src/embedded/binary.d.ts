// The WebAssembly module, which tools/embed.js writes.
export declare const base64: string
