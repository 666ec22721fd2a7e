// The examples of a Markdown page, and what they say that they print.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'

export function jsBlocks(page) {
  return [...readFileSync(page, 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1])
}

/** An example gives each line in a comment after the call that prints it. */
export function promisedOutput(program) {
  const lines = [...program.matchAll(/console\.log\(.*\) \/\/ (.*\n)/g)].map((match) => match[1])
  assert.ok(lines.length > 0)
  return lines.join('')
}
