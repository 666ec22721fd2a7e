// Builds a page that works from any folder of any server, and serves it to this machine alone.

// PLYLoader drops a face of more than four corners in silence, and has no option for it. This
// makes it hand each face to its `onFace` in place of splitting it.
const plyFaces = {
  name: 'ply-faces',
  transform(code, id) {
    if (!id.includes('/loaders/PLYLoader.js')) return null
    const line = 'const texcoord = element.texcoord;'
    if (!code.includes(line)) this.error(`PLYLoader no longer has the line "${line}"`)
    return code.replace(line, `return scope.onFace(vertex_indices); ${line}`)
  }
}

export default {
  base: './',
  // A missing file is then an error, and not the page again.
  appType: 'mpa',
  plugins: [plyFaces],
  // Rapier's WebAssembly is one large string, which only the Grab mode loads.
  build: { target: 'es2022', chunkSizeWarningLimit: 5000, reportCompressedSize: false },
  preview: { host: 'localhost' }
}
