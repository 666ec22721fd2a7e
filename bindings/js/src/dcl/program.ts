// Finds the rayprobe program.
import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The rayprobe program is missing, or stopped when it should not have. */
export class HostError extends Error {
  override name = 'HostError'
}

const NAME = process.platform === 'win32' ? 'rayprobe.exe' : 'rayprobe'
const CHECKOUT = fileURLToPath(new URL('../../../../', import.meta.url))

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.map((folder) => resolve(folder, name)).find(isProgram)
}

// Once the package is installed, the same place is in someone else's project.
function inCheckout(): string | undefined {
  const built = join(CHECKOUT, 'build', NAME)
  const isCheckout = existsSync(join(CHECKOUT, 'include', 'rayprobe', 'dcl.h'))
  return isCheckout && isProgram(built) ? built : undefined
}

/** Tries `chosen`, RAYPROBE_BIN, the checkout's build and PATH. A wrong choice is an error. */
export function findProgram(chosen?: string): string {
  const named = chosen ?? process.env.RAYPROBE_BIN
  if (named) {
    const found = isProgram(named) ? resolve(named) : onPath(named)
    if (found) return found
    const source = chosen === undefined ? 'RAYPROBE_BIN' : 'the program option'
    throw new HostError(`${source} names '${named}', which is not a program`)
  }
  const found = inCheckout() ?? onPath(NAME)
  if (found) return found
  throw new HostError(
    "cannot find the rayprobe program: run 'make' in rayprobe's checkout, " +
      'then put build/rayprobe on the PATH or name it in RAYPROBE_BIN'
  )
}
