// The links of the installed manual lead to files and headings that the tarball has.
import assert from 'node:assert/strict'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { inRepository } from '../../bindings/js/tools/cmake.js'

// Inline links and images, definitions of references, and HTML's attributes.
const LINK = /\]\(<?([^\s)>]+)|^\[[^\]]+\]: +<?([^\s>]+)|\b(?:href|src)="([^"]+)"/gm

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '')

function linksOf(page) {
  const matches = proseOf(page).replace(/`[^`]*`/g, '').matchAll(LINK)
  return [...matches].map((match) => match.slice(1).join(''))
}

/** The fragments that GitHub and editors give a page's headings. */
function fragmentsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(
    ([, title]) => `#${title.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, '').replaceAll(' ', '-')}`
  )
}

function isDead(link, page, folder) {
  const url = new URL(link, pathToFileURL(page))
  if (url.protocol !== 'file:') return false
  const target = fileURLToPath(url)
  if (!target.startsWith(folder + sep) || !existsSync(target)) return true
  return url.hash !== '' && !fragmentsOf(target).includes(decodeURIComponent(url.hash))
}

function deadLinksOf(page, folder) {
  return linksOf(page).filter((link) => isDead(link, page, folder))
}

export function testLinks({ installed }) {
  test("every relative link in the tarball's Markdown resolves within it", () => {
    assert.ok(linksOf(join(installed, 'README.md')).includes('docs/three.md'))
    const names = readdirSync(installed, { recursive: true }).filter((name) => name.endsWith('.md'))
    const dead = names.flatMap((name) =>
      deadLinksOf(join(installed, name), installed).map((link) => `${name}: ${link}`)
    )
    assert.deepEqual(dead, [])
  })

  test("packing leaves the checkout's README with the checkout's links", () => {
    assert.ok(!existsSync(inRepository('bindings/js/docs')))
    const root = resolve(inRepository(''))
    assert.deepEqual(deadLinksOf(join(root, 'bindings/js/README.md'), root), [])
  })
}
