// The checker of public declarations, on small samples that are changed in one place at a time.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, describe, test } from 'node:test'
import { findHeaderBreaks, readHeaders } from '../../scripts/api/c.mjs'
import { readOptions } from '../../scripts/api/commands.mjs'
import { findBreaks } from '../../scripts/api/record.mjs'
import { readShaders } from '../../scripts/api/shaders.mjs'

const folder = mkdtempSync(join(tmpdir(), 'rayprobe-'))
after(() => rmSync(folder, { recursive: true }))

// A case is its name, what a break must name (or null for none), and pairs of old and new text.
function tryCases(sample, read, compare, cases) {
  const recorded = read(sample)
  for (const [name, culprit, ...edits] of cases) {
    test(`${culprit ? 'catches' : 'accepts'} ${name}`, () => {
      let text = sample
      for (let i = 0; i < edits.length; i += 2) {
        assert.ok(text.includes(edits[i]))
        text = text.replace(edits[i], edits[i + 1])
      }
      const breaks = compare(recorded, read(text))
      if (culprit) assert.ok(breaks.some((line) => line.includes(culprit)), breaks.join('\n'))
      else assert.deepEqual(breaks, [])
    })
  }
}

const HEADER = `#include <stddef.h>
#include <stdint.h>
#define RPB_VERSION_MINOR 0
#define RPB_LIMIT (1u << 4)
typedef enum rpb_kind { RPB_A, RPB_B } rpb_kind;
typedef int rpb_filter(void *context);
typedef struct rpb_fixed { float u, v; uint32_t reserved[2]; } rpb_fixed;
typedef struct rpb_options { uint32_t struct_size; uint64_t id; char flag; } rpb_options;
typedef struct rpb_desc { uint32_t struct_size; float radius; } rpb_desc;
rpb_desc rpb_make(float radius);
int rpb_use(const rpb_options *options, size_t count);
`
const GROWN_DESC = ['float radius; }', 'float radius, height; }']

describe('C', { skip: spawnSync('clang', ['--version']).status !== 0 && 'needs Clang' }, () => {
  mkdirSync(join(folder, 'rayprobe'))
  const read = (text) => {
    writeFileSync(join(folder, 'rayprobe/a.h'), text)
    return readHeaders(folder)
  }
  tryCases(HEADER, read, findHeaderBreaks, [
    ['a removed function', 'rpb_use is gone', 'int rpb_use(', 'int rpb_other('],
    ['a changed parameter', 'rpb_use', 'size_t count', 'int count'],
    ['a changed callback', 'rpb_filter', 'void *context', 'const void *context'],
    ['a changed field', 'rpb_options.id', 'uint64_t id', 'double id'],
    ['reordered fields', 'rpb_fixed.u', 'u, v', 'v, u'],
    ['a changed enum value', 'RPB_B', 'RPB_A,', 'RPB_A, RPB_NEW,'],
    ['a changed macro', 'RPB_LIMIT', '<< 4', '<< 5'],
    ['growth without struct_size', 'rpb_fixed.w', '[2];', '[2]; float w;'],
    ['too little left reserved', 'struct rpb_fixed', '[2]', '[1]'],
    ['a field in tail padding', 'rpb_options.more', 'char flag;', 'char flag, more;'],
    ['a pointer in 32-bit padding alone', 'rpb_options.more', 'flag;', 'flag; void *more;'],
    ['a field in inner padding', 'rpb_options.gap', 'uint64_t id', 'int gap; uint64_t id'],
    ['growth of a struct that is returned', 'rpb_make', ...GROWN_DESC],
    ['that growth behind a new symbol', null, ...GROWN_DESC, 'rpb_desc rpb_make(float radius);',
      `typedef struct rpb_desc_1 { uint32_t struct_size; float radius; } rpb_desc_1;
       rpb_desc_1 rpb_make(float radius);
       rpb_desc rpb_make_2(float radius);
       #define rpb_make rpb_make_2`],
    ['growth beyond the old size', null, 'char flag;', 'char flag; uint64_t more;'],
    ['a field in reserved room', null, 'uint32_t reserved[2]', 'float w; uint32_t reserved'],
    ['additions', null, 'RPB_B', 'RPB_B, RPB_C', 'int rpb_use', 'void rpb_new(void); int rpb_use'],
    ['a new version, names and layout', null, 'MINOR 0', 'MINOR 1', '1u << 4', '1u<<4',
      ' size_t count', '\n /* how many */ size_t n']
  ])
})

const SHADERS = `uniform highp sampler2D u_scene;
struct rpb_hit { float t; int index; };
float rpb_inner(float x) { return x; }
bool rpb_closest_hit(rpb_ray ray, out rpb_hit hit) { return true; }
---
@group(0) @binding(1) var<storage, read> rpb_frame: array<vec4f>;
struct rpb_ray { origin: vec3f, t_min: f32, }
@vertex fn rpb_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {}
`

describe('shaders', () => {
  const read = (text) => {
    const [glsl, wgsl] = text.split('---')
    writeFileSync(join(folder, 'a.glsl'), glsl)
    writeFileSync(join(folder, 'a.wgsl'), wgsl)
    return readShaders(folder)
  }
  tryCases(SHADERS, read, findBreaks, [
    ['a renamed uniform', 'u_scene is gone', 'u_scene', 'u_world'],
    ['reordered fields', 'rpb_hit', 'float t; int index', 'int index; float t'],
    ['a changed parameter', 'rpb_closest_hit', 'out rpb_hit', 'rpb_hit'],
    ['a moved binding', 'rpb_frame', 'binding(1)', 'binding(2)'],
    ['a changed field', 'rpb_ray', 't_min: f32', 't_min: i32'],
    ['a renamed entry point', 'rpb_vertex is gone', 'fn rpb_vertex', 'fn rpb_corner'],
    ['changes inside', null, 'float rpb_inner', 'int rpb_inner',
      'rpb_ray ray,', 'rpb_ray r, // A\n', 'vertex: u32', 'i : u32', 'f32, }', 'f32\n}']
  ])
})

describe('commands', () => {
  const help = '  --query closest|any  which hits\n  --mask BITS          layers\n  --json  JSON\n'
  tryCases(help, (text) => readOptions('cast', text), findBreaks, [
    ['a removed option', 'cast --json is gone', '--json', '--lines'],
    ['a removed word', 'cast --query', 'closest|any', 'closest'],
    ['a flag that takes a value', 'cast --json', '--json', '--json N'],
    ['additions and rewording', null, '|any', '|any|all', 'BITS', 'M', 'JSON\n', 'a\n  --new  b\n']
  ])
})
