// Parses a file of JSON: UTF-8, or UTF-16 with a byte order mark.
import { isUtf8 } from 'node:buffer'

const MOST_DEPTH = 128

export type JsonObject = Readonly<Record<string, unknown>>

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export function decodeText(bytes: Buffer, warn: (cause: string) => void): string {
  const mark = bytes.toString('hex', 0, 2)
  if (mark === 'fffe') return bytes.toString('utf16le', 2)
  if (mark === 'feff') {
    return Buffer.from(bytes.subarray(2, bytes.length & ~1)).swap16().toString('utf16le')
  }
  if (!isUtf8(bytes)) warn('the text is not all UTF-8')
  return new TextDecoder().decode(bytes)
}

function checkDepth(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  if (depth > MOST_DEPTH) throw new Error(`JSON nested more than ${MOST_DEPTH} deep`)
  for (const item of Object.values(value)) checkDepth(item, depth + 1)
}

export function parseJson(text: string): unknown {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw new Error(`not valid JSON: ${(error as Error).message}`)
  }
  checkDepth(value, 1)
  return value
}
