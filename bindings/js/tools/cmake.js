// Builds targets of wasm/CMakeLists.txt. All that it prints goes to standard error, since
// `npm pack` names its tarball on standard output.
import { spawnSync } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'

/** A path from the repository's root. */
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url))

/** The native command line, which tests compare with. */
export const PROGRAM = process.env.RAYPROBE_BIN ?? inRepository('build/rayprobe')

const EXIT_SKIPPED = 77
const folder = inRepository('build-wasm')

function run(program, ...args) {
  const { status, error, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' })
  if (status === 0) return
  throw new Error(`${program} ${args.join(' ')} failed:\n${error?.message ?? (stderr || stdout)}`)
}

function needToolchain() {
  const hasSdk = Boolean(process.env.WASI_SDK_PATH)
  if (!hasSdk && process.env.PACKAGES !== 'no') {
    spawnSync(inRepository('scripts/install-packages'), ['wasm'], { stdio: ['inherit', 2, 2] })
  }
  const has = (program) => spawnSync(program, ['--version']).status === 0
  if (has('wasm-opt') && (hasSdk || has('wasm-ld'))) return
  console.error('Building WebAssembly needs Binaryen, and Clang, LLD and wasi-libc or else a\n' +
    'wasi-sdk in WASI_SDK_PATH.')
  process.exit(EXIT_SKIPPED)
}

/** Brings a target up to date, and returns the path of its .wasm file. */
export function buildWasm(target) {
  needToolchain()
  run(
    'cmake', '-S', inRepository('bindings/js/wasm'), '-B', folder, '-DCMAKE_BUILD_TYPE=Release',
    `-DCMAKE_TOOLCHAIN_FILE=${inRepository('cmake/WasmToolchain.cmake')}`,
    `-DRAYPROBE_WERROR=${process.env.CI ? 'ON' : 'OFF'}`
  )
  run('cmake', '--build', folder, '--target', target, '--parallel', `${availableParallelism()}`)
  return `${folder}/${target}.wasm`
}
