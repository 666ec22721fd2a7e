// Drops good and broken model files on the page.
import assert from 'node:assert/strict'
import { it } from 'node:test'
import { binaryPly, binaryStl, cube, glb, obj, textPly, textStl } from './models.js'
import { assertNear } from './pick.js'

const MARKUP = '<img src=x onerror=alert(1)>'
const FAR = [1e9, -2e9, 3e9]
const ORIGIN = [0, 0, 0]

const TEXTURED = {
  nodes: [{ name: 'Lid.001 [a/b]', mesh: 0, translation: [5, 0, 0], scale: [-2, 2, 2] }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, material: 0 }] }],
  materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
  textures: [{ source: 0 }],
  // The page's own server has no such file, so a fetch would be a console error.
  images: [{ uri: '/assets/absent.png' }]
}
const SKINNED = {
  scenes: [{ nodes: [0, 1] }],
  nodes: [{ name: 'Skin', mesh: 0, skin: 0 }, { translation: [0, 9, 0] }],
  meshes: [
    { primitives: [{ attributes: { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3 }, indices: 1 }] }
  ],
  skins: [{ joints: [1] }]
}
const INSTANCING = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 4 } } }
const INSTANCED = {
  extensionsUsed: Object.keys(INSTANCING),
  nodes: [{ name: 'Copy', mesh: 0, extensions: INSTANCING }]
}

// A file's name and contents, and the name, centre and size of the cube in it.
const GOOD = [
  ['far.OBJ', obj(MARKUP, cube(FAR)), MARKUP, FAR, 2],
  ['tiny.stl', textStl('Grain of sand', cube(ORIGIN, 2e-9)), 'Grain of sand', ORIGIN, 2e-9],
  [`${MARKUP}.Stl`, binaryStl(cube(ORIGIN, 2e20)), `${MARKUP}.Stl`, ORIGIN, 2e20],
  ['far.stl', textStl('', cube(FAR)).toUpperCase(), 'far.stl', FAR, 2],
  ['edges.obj', `${obj('Edged', cube())}l 1 2 # An edge\np 3`, 'Edged', ORIGIN, 2],
  ['wide.obj', Buffer.from(`\ufeff${obj('Würfel', cube())}`, 'utf16le'), 'Würfel', ORIGIN, 2],
  ['text.ply', `\ufeff${textPly(cube())}`, 'text.ply', ORIGIN, 2],
  ['binary.ply', binaryPly(cube(FAR)), 'binary.ply', FAR, 2],
  ['textured.glb', glb(cube(), TEXTURED), 'Lid.001 [a/b]', [5, 0, 0], 4],
  ['skinned.glb', glb(cube(), SKINNED), 'Skin', [0, 9, 0], 2],
  ['instanced.GLB', glb(cube(), INSTANCED), 'Copy', [0, 0, 7], 2]
]

// A U, and a dart that a fan from its first corner would fill in. The middle of each is open.
const U = [[0, 0], [3, 0], [3, 3], [2.5, 3], [2.5, 0.5], [0.5, 0.5], [0.5, 3], [0, 3]]
  .map((xy) => [...xy, 0])
const [WHOLE, DART] = [[0, 1, 2, 3, 4, 5, 6, 7], [3, 4, 0, 1]]
const CONCAVE = [
  ['u.obj', obj('', U, [[0, 1, 4], DART, WHOLE]), 9],
  ['u.ply', textPly(U, [WHOLE]), 6],
  ['dart.ply', binaryPly(U, [DART, [0, 5, 7]]), 3]
]

const NOT_FINITE = [[NaN, 0, 0], ...cube().slice(1)]
const BROKEN = [
  ['notes.txt', 'Some words', /not a \.glb, \.obj, \.stl or \.ply/],
  [`${MARKUP}.obj`, '', /empty/],
  ['words.obj', 'Some words', /no vertices/],
  ['points.obj', 'v 0 0 0\nv 1 0 0', /points or lines, but no triangles/],
  ['nan.obj', obj('', NOT_FINITE), /not a finite number/],
  ['index.obj', 'v 0 0 0\nf 1 2 3', /does not exist/],
  ['flat.obj', obj('', cube(ORIGIN, 0)), /area/],
  ['short.stl', binaryStl(cube()).subarray(0, 300), /cut short.* 4 of its 12/],
  ['unended.stl', textStl('', cube()).replace('endsolid', ''), /cut short/],
  ['hollow.stl', 'solid a\nendsolid a', /no triangles/],
  ['nan.stl', binaryStl(NOT_FINITE), /not a finite number/],
  ['short.ply', binaryPly(cube()).subarray(0, -3), /cut short/],
  ['unended.ply', textPly(cube()).slice(0, -5), /cut short/],
  ['points.ply', textPly(cube(), []), /points or lines, but no triangles/],
  ['index.ply', textPly(cube(), [[0, 1, 8]]), /does not exist/],
  ['wrong.glb', textPly(cube()), /not a GLB/],
  ['short.glb', glb(cube()).subarray(0, -9), /cut short/],
  ['nan.glb', glb(NOT_FINITE), /not a finite number/],
  ['cycle.glb', glb(cube(), { nodes: [{ mesh: 0, children: [0] }] }), /its own ancestor/],
  ['apart.glb', glb(cube(), { buffers: [{ uri: 'absent.bin' }] }), /another file/]
]

export function testFiles(visit) {
  let homeMemory

  it('frames and picks each format, at any size and place, with names as text', async () => {
    await visit.mode('pick')
    await visit.frame()
    homeMemory = (await visit.numbers('memory'))[0]
    for (const [file, contents, name, center, size] of GOOD) {
      await visit.drop(file, contents)
      await visit.sees('scene-name', file)
      await visit.page.mouse.click(...(await visit.middle()))
      await visit.sees('hit-name', name)
      // The middle of the view is on the way to the cube's centre, through its +Z face.
      await visit.sees('hit-normal', '0.00, 0.00, 1.00')
      await visit.sees('hit-point', (x) => x > center[0] + size / 10)
      const [, , z] = await visit.numbers('hit-point')
      assertNear([z], [center[2] + size / 2], size / 500)
      assert.match(await visit.text('hit-triangle'), /^1[01]$/)
      assert.equal(await visit.page.locator('img').count(), 1)
    }
  })

  it('leaves open the notch of a concave face', async () => {
    for (const [file, contents, triangles] of CONCAVE) {
      await visit.drop(file, contents)
      await visit.sees('hit-name', file)
      assert.equal(await visit.text('scene-size'), `1 part · ${triangles} triangles`)
      await visit.page.mouse.click(...(await visit.middle()))
      await visit.sees('hit-name', 'Nothing')
    }
  })

  it('names a broken file and the cause, and keeps the scene', async () => {
    const ids = ['scene-name', 'hit-name', 'memory']
    const shown = () => Promise.all(ids.map((id) => visit.text(id)))
    const before = await shown()
    for (const [file, contents, cause] of BROKEN) {
      await visit.drop(file, contents)
      await visit.sees('message-text', new RegExp(`^Cannot open ${file.replace(/[.()]/g, '\\$&')}`))
      assert.match(await visit.text('message-text'), cause)
      assert.deepEqual(await shown(), before)
      assert.equal(await visit.page.locator('img').count(), 1)
    }
    assert.ok(await visit.page.locator('#message').isVisible())
  })

  it('goes back to our scene, and holds no more memory than before', async () => {
    await visit.click('#dismiss')
    await visit.click('#home')
    await visit.sees('hit-name', 'Golden knot')
    const [now] = await visit.numbers('memory')
    assert.ok(now <= homeMemory, `${now} KiB, after ${homeMemory}`)
  })
}
