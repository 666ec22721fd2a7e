// Rewrites stack traces so that they point into a scene's sources, and not into its bundle.
import { SourceMap } from 'node:module'
import { basename } from 'node:path'

const INLINE_MAP = '//# sourceMappingURL=data:application/json;base64,'
const FRAME = /^(\s+at (?:.*? \(|async )?)(.+):(\d+):(\d+)(\)?)$/
const RUNNER = new URL('..', import.meta.url).href

function inlineMap(code: string): SourceMap | undefined {
  const start = code.lastIndexOf(INLINE_MAP)
  if (start < 0) return undefined
  try {
    const json = Buffer.from(code.slice(start + INLINE_MAP.length), 'base64').toString()
    return new SourceMap(JSON.parse(json))
  } catch {
    return undefined // The bundle's own positions will do.
  }
}

/** Returns a function that maps the bundle's frames in a text, and drops Node's and our own. */
export function stackMapper(bundlePath: string, code: string): (text: string) => string {
  let loaded: { map?: SourceMap } | undefined

  function mapLine(line: string): string[] {
    const [, before, file, row, column, after] = FRAME.exec(line) ?? []
    if (file?.startsWith('node:') || file?.startsWith(RUNNER)) return []
    if (file !== bundlePath) return [line]
    loaded ??= { map: inlineMap(code) }
    const entry = loaded.map?.findEntry(Number(row) - 1, Number(column) - 1)
    if (!entry || !('originalSource' in entry)) {
      return [`${before}${basename(file)}:${row}:${column}${after}`]
    }
    const source = entry.originalSource.replace(/^(\.\.\/)+/, '')
    return [`${before}${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}${after}`]
  }

  return (text) => text.split('\n').flatMap(mapLine).join('\n')
}
