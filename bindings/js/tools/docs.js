// Gives the tarball every page that its README leads to, so that the links work where it is
// installed. npm packs the README from where it lies, so its links change while it does.
//
//   node tools/docs.js add      copies the pages into docs/, and points the README at them
//   node tools/docs.js remove   undoes that
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path/posix'
import { inRepository } from './cmake.js'

// Paths are from the repository's root.
const README = 'bindings/js/README.md'
const COPIES = 'bindings/js/docs'

// The path of a link or an image. One with a scheme, or with only a fragment, does not match.
const LINK = /(?<=\]\()[^\s():#]+(?=[#)])/g

const copyOf = (path) => (path === README ? path : join(COPIES, path.replace(/^docs\//, '')))

function originalOf(path) {
  if (!path.startsWith(`${COPIES}/`)) return path
  const name = relative(COPIES, path)
  return existsSync(inRepository(`docs/${name}`)) ? `docs/${name}` : name
}

/** Copies a file. A page's links then lead to where `move` says that their targets are. */
function copy(from, to, move) {
  const relink = (link) => relative(dirname(to), move(join(dirname(from), link)))
  const bytes = readFileSync(inRepository(from))
  mkdirSync(inRepository(dirname(to)), { recursive: true })
  writeFileSync(inRepository(to), from.endsWith('.md') ? `${bytes}`.replace(LINK, relink) : bytes)
}

function remove() {
  copy(README, README, originalOf)
  rmSync(inRepository(COPIES), { recursive: true, force: true })
}

function add() {
  // A pack that was interrupted has left its changes.
  remove()
  const reached = new Set([README])
  function reach(path) {
    reached.add(path)
    return copyOf(path)
  }
  try {
    for (const path of reached) copy(path, copyOf(path), reach)
  } catch (error) {
    remove()
    throw error
  }
}

const command = { add, remove }[process.argv[2]]
if (!command) throw new Error('Usage: node tools/docs.js add|remove')
command()
