// The files of the repository's shaders/, which tools/embed.js writes.
export declare const queryGlsl: string
export declare const traceGlsl: string
export declare const queryWgsl: string
export declare const traceWgsl: string
