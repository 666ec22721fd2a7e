// Shrinks the shaders for download. Their meaning stays, and so do the names that their contracts
// give, those of the languages, and those of all fields.

const NAME = /\b(?:RPB_\w+|(?!gl_|u_)[a-z]+(?:_[a-z]+)+)\b/g
const KEPT = new Set([
  ...['vertex_index', 'workgroup_size', 'global_invocation_id', 'read_write'],
  ...['rpb_ray', 'rpb_hit', 'rpb_material', 'rpb_closest_hit', 'rpb_occluded', 'rpb_material_at'],
  ...['rpb_scene', 'rpb_frame', 'rpb_fetch', 'rpb_vertex', 'rpb_fragment', 'RPB_VERTEX_STAGE'],
  ...['rpb_cast_any', 'rpb_cast_to_arrays', 'rpb_cast_to_records']
])

const withoutComments = (text) => text.replace(/^ +| *\/\/.*/gm, '').replace(/\n+/g, '\n')

/** A line of the preprocessor must stay alone, and "a - -b" must keep its space. */
const withoutSpace = (text) =>
  text
    .replace(/ ?([,;=(){}*/<>?:|&!]) ?/g, '$1')
    .replace(/ ([+-]) (?![+-])/g, '$1')
    .replace(/([,;{}()=|&*])\n(?!#)/g, '$1')
    .replace(/(\d\.)0\b/g, '$1')

/** From each file's name to its text. Names of several words are numbered, alike in all files. */
export function minifyShaders(texts) {
  const all = withoutComments(Object.values(texts).join('\n'))
  const isInner = (name) => !KEPT.has(name) && !all.includes(`.${name}`)
  const inner = [...new Set(all.match(NAME))].filter(isInner)
  function shorten(name) {
    const number = inner.indexOf(name)
    return number < 0 ? name : `${/^rpb_/i.test(name) ? 'rpb_' : '_'}${number.toString(36)}`
  }
  const minify = (text) => `${withoutSpace(withoutComments(text)).replace(NAME, shorten)}\n`
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, minify(text)]))
}
