// Lays out a frame's JSON as the values of wasm/host/jansson.h.
import type { Address } from '../../wasm/exports.js'
import type { Arena } from './instance.js'

enum Type { Null, False, True, Real, String, Array, Object }
const VALUE = { sizeof: 24, type: 0, size: 4, key: 8, contents: 12, number: 16 }

function typeOf(value: unknown): Type {
  if (value === null) return Type.Null
  if (typeof value === 'boolean') return value ? Type.True : Type.False
  if (typeof value === 'number') return Type.Real
  if (typeof value === 'string') return Type.String
  return Array.isArray(value) ? Type.Array : Type.Object
}

/** jansson refuses both, and a C string can hold neither. */
function putText(arena: Arena, text: string): Address {
  if (text.includes('\0') || /\p{Surrogate}/u.test(text)) {
    throw new SyntaxError('not valid JSON: a string holds \\u0000 or half a surrogate pair')
  }
  return arena.putString(text)
}

function setValue(arena: Arena, at: Address, value: unknown): void {
  const { instance } = arena
  const type = typeOf(value)
  instance.setUint(at + VALUE.type, type)
  if (typeof value === 'number') {
    instance.setDouble(at + VALUE.number, value)
  } else if (typeof value === 'string') {
    instance.setUint(at + VALUE.size, Buffer.byteLength(value))
    instance.setUint(at + VALUE.contents, putText(arena, value))
  } else if (type === Type.Array || type === Type.Object) {
    const entries = Object.entries(value as object)
    const items = arena.reserve(VALUE.sizeof, entries.length)
    instance.setUint(at + VALUE.size, entries.length)
    instance.setUint(at + VALUE.contents, items)
    entries.forEach(([key, item], i) => {
      const own = items + i * VALUE.sizeof
      if (type === Type.Object) instance.setUint(own + VALUE.key, putText(arena, key))
      setValue(arena, own, item)
    })
  }
}

/** Throws a SyntaxError for what the native program would not parse. */
export function putJson(arena: Arena, text: Uint8Array): Address {
  const at = arena.reserve(VALUE.sizeof)
  setValue(arena, at, JSON.parse(new TextDecoder().decode(text)))
  return at
}
