// Finds and reads a scene's files as the content server names them: in any letter case, and never
// outside the scene's folder, through symbolic links either.
import { accessSync, constants, existsSync, readdirSync, readFileSync } from 'node:fs'
import { realpathSync, statSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { ReadError } from './messages.js'

// Links can make folders without end, each under several spellings, so a search has a budget.
const MOST_STEPS = 256
const LFS_MARK = 'version https://git-lfs'

export interface SceneFile {
  path: string
  bytes: Buffer
}

class MissingFile extends Error {}

const outside = (name: string): Error =>
  new Error(`"${name.slice(0, 300)}" is outside the scene's folder, which is not allowed`)

function attempt<T>(called: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException
    throw new Error(`cannot read ${called}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`)
  }
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** Reads a file that `find` gave. A message calls it `called`. */
export function readFile(path: string, called = 'the file'): Buffer {
  const bytes = attempt(called, () => readFileSync(path))
  if (bytes.toString('latin1', 0, LFS_MARK.length) !== LFS_MARK) return bytes
  throw new Error(`${called} is a Git LFS pointer; fetch it with "git lfs pull"`)
}

export class SceneFiles {
  /** It ends in a separator. */
  readonly root: string
  readonly #realRoot: string
  readonly #lower: (text: string) => string

  /** @param lower Puts text in lower case, by the host's own rules. */
  constructor(folder: string, lower: (text: string) => string) {
    this.root = join(folder, sep)
    this.#lower = lower
    try {
      attempt('the folder', () => accessSync(folder, constants.R_OK))
      if (!statSync(folder).isDirectory()) throw new Error('not a folder')
      this.#realRoot = join(realpathSync(folder), sep)
    } catch (error) {
      throw ReadError.about(folder, error)
    }
  }

  /** The path of an ordinary file, whose name is relative to the root, or to the file `beside`. */
  find(name: string, beside?: string): string {
    const start = beside ? join(relative(this.root, beside), '..') : '.'
    const simple = posix.normalize(`${start}/${name}/`.replaceAll('\\', '/'))
    if (/^([/\\]|.:)/.test(name) || simple.startsWith('../')) throw outside(name)
    const words = this.#lower(simple).split('/').slice(0, -1)
    const path = this.#descend(this.root, words, { name, steps: 0 })
    if (!path) throw new MissingFile(`the scene has no file "${name.slice(0, 300)}"`)
    if (!statSync(path).isFile()) throw new Error(`${path} is not an ordinary file`)
    return path
  }

  readIfPresent(name: string): SceneFile | undefined {
    let path = this.root
    try {
      path = this.find(name)
      return { path, bytes: readFile(path) }
    } catch (error) {
      if (error instanceof MissingFile) return undefined
      throw ReadError.about(path, error)
    }
  }

  /** Folders that differ only in case are one to the content server, so each is tried. */
  #descend(
    folder: string,
    [word = '', ...rest]: string[],
    search: { name: string; steps: number }
  ): string | undefined {
    const spellings = listFolder(folder)
      .filter((entry) => entry.length === word.length && this.#lower(entry) === word)
      .sort((a, b) => Buffer.compare(Buffer.from(b), Buffer.from(a)))
    for (const spelling of spellings) {
      if (search.steps++ >= MOST_STEPS) break
      const path = join(folder, spelling)
      if (!existsSync(path)) continue
      if (!(realpathSync(path) + sep).startsWith(this.#realRoot)) throw outside(search.name)
      const found = rest.length > 0 ? this.#descend(path, rest, search) : path
      if (found) return found
    }
    return undefined
  }
}
