// The program's skinned and morphed glTF against three.js's GLTFLoader, as optimisers leave it too.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { MeshoptDecoder } from 'meshoptimizer'
import { Box3, Raycaster, Vector3 } from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { temporaryFolder } from '../support/folder.js'
import { FORMS, io } from '../support/gltf.js'
import { seeded } from '../support/random.js'
import { figures } from './figures.js'

const SEEDS = 3
const RAYS = 120
const TOLERANCE = 2e-4 // Metres, on figures some 2 m tall.

const program = process.env.RAYPROBE_BIN ?? 'rayprobe'
const run = (words, input) => execFileSync(program, words, { input, encoding: 'utf8' })

// three.js decodes Draco in a worker, which Node lacks, so glTF-Transform does that for it.
async function withoutDraco(bytes) {
  const document = await io.readBinary(bytes)
  document.disposeExtension('KHR_draco_mesh_compression')
  return io.writeBinary(document)
}

async function loadInThree(bytes) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder)
  const { scene } = await loader.parseAsync(Uint8Array.from(bytes).buffer, '')
  scene.updateMatrixWorld(true)
  return scene
}

function assertSameBounds(path, scene) {
  const box = new Box3().setFromObject(scene, true)
  const { bounds } = JSON.parse(run(['info', path, '--json']))
  for (const end of ['min', 'max']) {
    const error = box[end].distanceTo(new Vector3(...bounds[end]))
    assert.ok(error < TOLERANCE, `${end}: ${bounds[end]}`)
  }
  return box
}

// three.js's materials show only fronts, so this checks the sides of mirrored skins too.
function countSameHits(path, scene, box, random) {
  const along = (axis) => random.real(box.min[axis], box.max[axis])
  const within = () => new Vector3(along('x'), along('y'), along('z'))
  const rays = Array.from({ length: RAYS }, () => {
    const origin = within()
    return new Raycaster(origin, within().sub(origin).normalize())
  })
  const lines = rays.map(({ ray }) =>
    JSON.stringify({ origin: ray.origin.toArray(), direction: ray.direction.toArray() })
  )
  const answers = run(['cast', path, '-', '--cull-back-faces'], lines.join('\n')).trim().split('\n')
  let hits = 0
  for (const [i, raycaster] of rays.entries()) {
    const [expected] = raycaster.intersectObject(scene)
    const [found] = JSON.parse(answers[i]).hits
    assert.equal(found?.material, expected?.object.material.name, lines[i])
    if (found) assert.ok(Math.abs(found.distance - expected.distance) < TOLERANCE, lines[i])
    hits += found ? 1 : 0
  }
  return hits
}

for (const [name, { write, needs }] of Object.entries(FORMS)) {
  const skip = needs && !run(['--version']).includes(`${needs} reader: yes`)
  test(`figures stand where three.js shows them: ${name}`, { skip }, async (t) => {
    const path = join(temporaryFolder(t), 'figures.glb')
    let hits = 0
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = seeded(seed)
      // glTF-Transform cannot quantise a skin that has no inverse binds.
      const hasInverseBinds = seed > 1 || ['quantised', 'meshopt'].includes(name)
      writeFileSync(path, await write(figures(random, { hasInverseBinds })))
      const bytes = readFileSync(path)
      const scene = await loadInThree(name === 'Draco' ? await withoutDraco(bytes) : bytes)
      hits += countSameHits(path, scene, assertSameBounds(path, scene), random)
    }
    assert.ok(hits > (SEEDS * RAYS) / 8, `only ${hits} hits`)
  })
}
