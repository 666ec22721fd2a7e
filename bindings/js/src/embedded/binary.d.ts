// The WebAssembly, which tools/embed.js writes.

/** The module of wasm/unpack.c, in base 64. */
export declare const unpacker: string
/** The library's module, compressed and in base 64. */
export declare const packed: string
/** How many bytes that unpacks to. */
export declare const size: number
