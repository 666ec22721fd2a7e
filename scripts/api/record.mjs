// The records of the public surface, and what counts as breaking one.
//
// A surface maps each declaration's name to its facts. A fact that is a list of strings is a set of
// things promised, which may gain members; any other fact must stay as it is.
import { readFileSync, writeFileSync } from 'node:fs'

/** @typedef {Record<string, Record<string, any>>} Surface */

const pathOf = (part) => new URL(`../../tests/compatibility/api/${part}.json`, import.meta.url)

/** @returns {Surface} */
export function readRecord(part) {
  return JSON.parse(readFileSync(pathOf(part), 'utf8'))
}

/** Writes a declaration a line, in order of name, so that a diff shows just what was added. */
export function writeRecord(part, surface) {
  const line = (name) => `  ${JSON.stringify(name)}: ${JSON.stringify(surface[name])}`
  writeFileSync(pathOf(part), `{\n${Object.keys(surface).sort().map(line).join(',\n')}\n}\n`)
}

function keeps(was, now) {
  const isSet = Array.isArray(was) && was.every((item) => typeof item === 'string')
  if (isSet) return was.every((item) => now?.includes(item))
  return JSON.stringify(was) === JSON.stringify(now)
}

/**
 * Says in words how `current` breaks each declaration of `recorded`.
 * @param {Surface} recorded
 * @param {Surface} current
 * @returns {string[]}
 */
export function findBreaks(recorded, current) {
  return Object.entries(recorded).flatMap(([name, facts]) => {
    if (!current[name]) return [`${name} is gone`]
    const show = (value) => JSON.stringify(value) ?? 'nothing'
    return Object.entries(facts)
      .filter(([fact, was]) => !keeps(was, current[name][fact]))
      .map(([fact, was]) =>
        `${name} has changed: ${fact} was ${show(was)} and is ${show(current[name][fact])}`)
  })
}
