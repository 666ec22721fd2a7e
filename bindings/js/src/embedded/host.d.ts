// The WebAssembly of the Decentraland host, which tools/embed.js writes.

/** The module, compressed and in base 64. */
export declare const packed: string
/** How many bytes that unpacks to. */
export declare const size: number
