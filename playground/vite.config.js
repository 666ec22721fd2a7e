// Builds a page that works from any folder of any server, and serves it to this machine alone.
export default {
  base: './',
  // Rapier's WebAssembly is one large string, which only the Grab mode loads.
  build: { target: 'es2022', chunkSizeWarningLimit: 5000, reportCompressedSize: false },
  preview: { host: 'localhost' }
}
