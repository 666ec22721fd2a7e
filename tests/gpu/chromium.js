// Where Chromium is, and how the tests of the shaders and of the playground start it.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

export const OFFLINE_FLAGS = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync'
]

// With WebGPU's software adapter.
export const FLAGS = [
  ...['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-gpu'],
  ...OFFLINE_FLAGS
]

export function findChromium() {
  if (process.env.RAYPROBE_CHROMIUM) return process.env.RAYPROBE_CHROMIUM
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')])
    .find(existsSync)
}
