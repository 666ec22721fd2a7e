// Turns a model file into a level: the model, scaled to fit the stage, on a floor.
import type { Shape } from 'rayprobe'
import * as THREE from 'three'
import { Level } from '../level/level.js'
import { PALETTE } from '../level/palette.js'
import { adder, box, disposeThings, meshShape, type Thing } from '../level/thing.js'
import { download, formatCount } from '../page.js'
import { FOV_DEGREES, type Viewpoint } from '../stage.js'
import { readObj, readPly, readStl } from './loaders.js'
import { NO_TRIANGLES, type Part } from './part.js'

const LAYERS = [
  { name: 'Model', color: PALETTE.chalk.color },
  { name: 'Floor', color: '#6f80ad' },
  { name: 'Collision meshes', color: PALETTE.coral.color }
]
const [MODEL, FLOOR, COLLISION] = [0, 1, 2]

/** The model's longest side, in metres of the stage. */
const FIT = 7

const READERS = new Map<string, (data: ArrayBuffer) => Part[] | Promise<Part[]>>([
  ['glb', async (data) => (await download(import('./glb.js'))).readGlb(data)],
  ['obj', readObj],
  ['stl', readStl],
  ['ply', readPly]
])

async function readParts(file: File): Promise<Part[]> {
  const read = READERS.get(/\.(\w+)$/.exec(file.name)?.[1]?.toLowerCase() ?? '')
  if (!read) throw new Error('it is not a .glb, .obj, .stl or .ply file')
  if (file.size === 0) throw new Error('it is empty')
  const parts = await read(await file.arrayBuffer())
  if (parts.length === 0) throw new Error(NO_TRIANGLES)
  if (!parts.every(({ matrix }) => matrix.elements.every(Number.isFinite))) {
    throw new Error('a transform is not a finite number')
  }
  return parts
}

function triangleCountOf({ geometry }: Part): number {
  return (geometry.index ?? geometry.getAttribute('position')).count / 3
}

// Grows a box around the triangles that have area, and says whether there are any.
function measure(part: Part, bounds: THREE.Box3): boolean {
  const { index, attributes } = part.geometry
  const [a, b, c] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Vector3()]
  const [ab, ac] = [new THREE.Vector3(), new THREE.Vector3()]
  const load = (corner: THREE.Vector3, i: number): THREE.Vector3 =>
    corner
      .fromBufferAttribute(attributes.position as THREE.BufferAttribute, index?.getX(i) ?? i)
      .applyMatrix4(part.matrix)
  let hasArea = false
  for (let i = 0, end = 3 * triangleCountOf(part); i < end; i += 3) {
    load(a, i)
    ab.subVectors(load(b, i + 1), a).cross(ac.subVectors(load(c, i + 2), a))
    if (ab.manhattanLength() === 0) continue
    bounds.expandByPoint(a).expandByPoint(b).expandByPoint(c)
    hasArea = true
  }
  return hasArea
}

function viewpointFor(size: THREE.Vector3): Viewpoint {
  const target = new THREE.Vector3(0, size.y / 2, 0)
  const distance = (0.5 * size.length()) / Math.sin(THREE.MathUtils.degToRad(FOV_DEGREES / 2))
  // The flatter the model, the higher the eye.
  const direction = new THREE.Vector3(0.45, 0.8 - (0.45 * size.y) / FIT, 1)
  return { eye: direction.setLength(distance).add(target), target }
}

// A game's model often has collision meshes around it, which would hide it.
function layerOf({ name }: Part): number {
  return /_collider/i.test(name) ? COLLISION : MODEL
}

function thingsOf(parts: Part[], toStage: THREE.Matrix4, fileName: string): Thing[] {
  const things: Thing[] = []
  const shapes = new Map<THREE.BufferGeometry, Shape>()
  try {
    for (const [i, part] of parts.entries()) {
      const shape = shapes.get(part.geometry) ?? meshShape(part.geometry)
      shapes.set(part.geometry, shape)
      const name = part.name || (parts.length > 1 ? `Part ${i + 1}` : fileName)
      const matrix = part.matrix.premultiply(toStage)
      things.push({ ...part, name, shape, layer: layerOf(part), matrix })
    }
  } catch (error) {
    disposeThings(things)
    throw error
  }
  // A little low, so that a model's own floor shows.
  adder(things, FLOOR)('Floor', box(17, 0.5, 17), { ...PALETTE.slate, mirror: 0.1 }, [0, -0.26, 0])
  return things
}

/** Throws an error whose message is the cause, worded to follow the file's name. */
export async function openModel(file: File): Promise<Level> {
  const bounds = new THREE.Box3()
  const parts = (await readParts(file)).filter((part) => measure(part, bounds))
  if (parts.length === 0) throw new Error('none of its triangles has any area')

  const size = bounds.getSize(new THREE.Vector3())
  const scale = Math.max(...size) / FIT
  const origin = bounds.getCenter(new THREE.Vector3()).setY(bounds.min.y)
  const toStage = new THREE.Matrix4()
    .makeScale(1 / scale, 1 / scale, 1 / scale)
    .multiply(new THREE.Matrix4().makeTranslation(origin.clone().negate()))
  const triangles = parts.reduce((sum, part) => sum + triangleCountOf(part), 0)
  const viewpoint = viewpointFor(size.divideScalar(scale))
  const used = new Set(parts.map(layerOf))
  return new Level({
    name: file.name,
    summary: `${formatCount(parts.length, 'part')} · ${formatCount(triangles, 'triangle')}`,
    layers: used.has(COLLISION) ? LAYERS : LAYERS.slice(0, COLLISION),
    mask: used.size > 1 ? ~(1 << COLLISION) : ~0,
    things: thingsOf(parts, toStage, file.name),
    viewpoint,
    focus: viewpoint.target,
    units: { origin, scale, suffix: '' }
  })
}
