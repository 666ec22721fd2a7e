// Reads the commands and their options from what --help prints.
import { execFileSync } from 'node:child_process'

/** The options in one command's help: whether each takes a value, and the words it accepts. */
export function readOptions(command, help) {
  const surface = { [`command ${command}`]: {} }
  const rows = help.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?(?: {2}|$)/gm)
  for (const [, names, value] of rows) {
    const words = /^[a-z][\w|-]*$/.test(value ?? '') ? { words: value.split('|') } : {}
    for (const name of names.split(', '))
      surface[`option ${command} ${name}`] = { takesValue: value !== undefined, ...words }
  }
  return surface
}

/**
 * @param {string} program the path of the rayprobe program.
 * @returns {import('./record.mjs').Surface}
 */
export function readCommands(program) {
  const helpOf = (...words) => execFileSync(program, [...words, '--help'], { encoding: 'utf8' })
  const help = helpOf()
  const surface = {}
  for (const [, name] of help.matchAll(/^ {2}rayprobe (--[\w-]+)$/gm))
    surface[`option rayprobe ${name}`] = { takesValue: false }
  const table = help.split('\nCommands:\n')[1].split('\n\n')[0]
  for (const [, name] of table.matchAll(/^ {2}(\S+(?: \S+)*) {2}/gm))
    Object.assign(surface, readOptions(`rayprobe ${name}`, helpOf(...name.split(' '))))
  return surface
}
