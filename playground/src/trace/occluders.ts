// A level, as the tracer wants it. The tracer has no textures, so each triangle gets one colour.
import type { Material, Occluder, Surface } from 'rayprobe'
import * as THREE from 'three'
import type { Level } from '../level/level.js'
import type { Thing } from '../level/thing.js'

/** What the loaders' materials have in common. */
type Painted = THREE.Material & { color?: THREE.Color; map?: THREE.Texture | null }

const TEXELS = 256
const WHITE = new THREE.Color(1, 1, 1)

function texelsOf(map: THREE.Texture): Uint8ClampedArray {
  const canvas = Object.assign(document.createElement('canvas'), { width: TEXELS, height: TEXELS })
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D
  context.drawImage(map.image as CanvasImageSource, 0, 0, TEXELS, TEXELS)
  return context.getImageData(0, 0, TEXELS, TEXELS).data
}

function sample(map: THREE.Texture, texels: Uint8ClampedArray, uv: THREE.Vector2): THREE.Color {
  const { x, y } = map.transformUv(uv).multiplyScalar(TEXELS).floor().clampScalar(0, TEXELS - 1)
  const color = new THREE.Color().fromArray(texels, 4 * (y * TEXELS + x) || 0)
  return color.multiplyScalar(1 / 255).convertSRGBToLinear()
}

// The colour at each triangle's middle; nothing for a mesh of one colour.
function surfacesOf(thing: Thing, texels?: Uint8ClampedArray): Surface[] | undefined {
  const { color = WHITE, map, vertexColors } = thing.material as Painted
  const { index, attributes } = thing.geometry
  const tints = vertexColors ? attributes.color : undefined
  const uvs = texels && attributes[map?.channel ? `uv${map.channel}` : 'uv']
  if (!tints && !uvs) return undefined
  map?.updateMatrix()
  return Array.from({ length: thing.shape.info.triangleCount }, (_, triangle) => {
    const corners = [0, 1, 2].map((i) => index?.getX(3 * triangle + i) ?? 3 * triangle + i)
    const mean = (values: typeof tints, component: number): number =>
      corners.reduce((sum, at) => sum + (values?.getComponent(at, component) ?? 1), 0) / 3
    const tint = new THREE.Color(mean(tints, 0), mean(tints, 1), mean(tints, 2)).multiply(color)
    const uv = new THREE.Vector2(mean(uvs, 0), mean(uvs, 1))
    if (map && uvs) tint.multiply(sample(map, texels, uv))
    return { firstTriangle: triangle, triangleCount: 1, color: tint }
  })
}

function materialOf({ color = WHITE, userData }: Painted, isPlain: boolean): Material {
  const specular = typeof userData.mirror === 'number' ? userData.mirror : 0
  const albedo = color.clone().multiplyScalar(1 - specular)
  // The tracer's ambient light ignores albedo, so a faint glow keeps the colour in the shadows.
  const emissive = albedo.clone().multiplyScalar(isPlain ? 0.14 : 0)
  return { kind: specular >= 0.15 ? 'phong' : 'lambert', albedo, emissive, specular, shininess: 60 }
}

export function occludersOf(level: Level): Occluder[] {
  const images = new Map<unknown, Uint8ClampedArray>()
  const runs = new Map<string, Surface[] | undefined>()
  return level.things.flatMap((thing, id) => {
    const { shape, geometry, material, layer } = thing
    if ((level.mask & (1 << layer)) === 0) return []
    const { map } = material as Painted
    if (map?.image && !images.has(map.image)) images.set(map.image, texelsOf(map))
    const key = `${geometry.uuid} ${material.uuid}`
    const surfaces = runs.get(key) ?? surfacesOf(thing, images.get(map?.image))
    runs.set(key, surfaces)
    const { matrix } = level.world.get(id)
    return { shape, matrix, surfaces, material: materialOf(material, !surfaces) }
  })
}
