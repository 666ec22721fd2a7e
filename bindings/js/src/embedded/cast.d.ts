// The repository's shaders/cast.wgsl, which tools/embed.js writes.
export declare const castWgsl: string
