// Reads data: URIs (RFC 2397) and relative ones (RFC 3986).
import { readFile } from '../folder/files.js'

/** A "%" that opens no escape stands for itself. */
function unescape(text: string): Buffer {
  const byte = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16))
  const escaped = Buffer.from(text).toString('latin1')
  return Buffer.from(escaped.replace(/%([\da-f]{2})/gi, byte), 'latin1')
}

function readData(uri: string): Buffer {
  const comma = uri.indexOf(',')
  if (comma < 0) throw new Error('the data: URI has no comma')
  const bytes = unescape(uri.slice(comma + 1))
  if (!/;base64$/i.test(uri.slice(0, comma))) return bytes
  const digits = bytes.toString('latin1')
  if (/[^\w+/=\s-]|=[^\w+/=-]*[\w+/-]/.test(digits)) {
    throw new Error('the data: URI is not valid base64')
  }
  return Buffer.from(digits, 'base64')
}

/** Exporters that escape nothing may mean "a%20b.bin" as it stands. */
function findFile(uri: string, find: (name: string) => string): string {
  const name = unescape(uri).toString()
  if (name.includes('\0')) throw new Error(`"${uri.slice(0, 100)}" cannot be the name of a file`)
  try {
    return find(name)
  } catch (error) {
    try {
      return find(uri)
    } catch {
      throw error
    }
  }
}

/** @param find Gives the path of the file that a name stands for, or throws. */
export function readUri(uri: string, find: (name: string) => string): Buffer {
  if (/^data:/i.test(uri)) return readData(uri)
  if (/^[^:/]*:\/\//.test(uri)) {
    const shown = uri.slice(0, 200)
    throw new Error(`"${shown}" is not a relative path or a data: URI, and is not fetched`)
  }
  const path = findFile(uri, find)
  return readFile(path, path)
}
