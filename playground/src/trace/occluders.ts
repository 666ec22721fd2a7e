// A level, as the tracer wants it. The tracer has no textures, so each triangle gets one colour.
import { type Material, Shape, type Surface, Tracer } from 'rayprobe'
import * as THREE from 'three'
import type { Level } from '../level/level.js'
import type { Thing } from '../level/thing.js'

/** What the loaders' materials have in common. */
type Painted = THREE.Material & Partial<Pick<
  THREE.MeshStandardMaterial, 'color' | 'map' | 'emissive' | 'emissiveMap' | 'emissiveIntensity'
>>

/** Some or all of a thing's triangles, which give off the same light. */
interface Patch {
  shape: Shape
  /** By triangle; none for a patch of its material's colour. */
  surfaces?: Surface[]
  glow: THREE.Color
}

/** Of each texture's image, shrunk. */
type Images = Map<unknown, Uint8ClampedArray>

const TEXELS = 256
/** Rounds a colour's bytes to 16 levels, so that a glowing texture makes few patches. */
const GLOW_STEP = 17 / 255
const BLACK = new THREE.Color(0, 0, 0)
const WHITE = new THREE.Color(1, 1, 1)

function texelsOf(map: THREE.Texture): Uint8ClampedArray {
  const canvas = Object.assign(document.createElement('canvas'), { width: TEXELS, height: TEXELS })
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D
  context.drawImage(map.image as CanvasImageSource, 0, 0, TEXELS, TEXELS)
  return context.getImageData(0, 0, TEXELS, TEXELS).data
}

/** An attribute's mean over a triangle's corners. */
function meanOf({ geometry }: Thing, name: string, triangle: number, size: number): number[] {
  const values = geometry.getAttribute(name)
  const corners = [0, 1, 2].map((i) => geometry.index?.getX(3 * triangle + i) ?? 3 * triangle + i)
  return Array.from({ length: size }, (_, component) =>
    corners.reduce((sum, at) => sum + values.getComponent(at, component), 0) / 3
  )
}

/** A texture's sRGB colour at each triangle's middle; nothing if the thing cannot show it. */
function sample(thing: Thing, map: Painted['map'], images: Images): THREE.Color[] | undefined {
  const uvs = `uv${map?.channel || ''}`
  if (!map?.image || !thing.geometry.hasAttribute(uvs)) return undefined
  const texels = images.get(map.image) ?? texelsOf(map)
  images.set(map.image, texels)
  map.updateMatrix()
  return Array.from({ length: thing.shape.info.triangleCount }, (_, triangle) => {
    const uv = map.transformUv(new THREE.Vector2().fromArray(meanOf(thing, uvs, triangle, 2)))
    const { x, y } = uv.multiplyScalar(TEXELS).floor().clampScalar(0, TEXELS - 1)
    return new THREE.Color().fromArray(texels, 4 * (y * TEXELS + x) || 0).multiplyScalar(1 / 255)
  })
}

/** Each triangle's albedo; nothing for a mesh of one colour. */
function colorsOf(thing: Thing, images: Images): THREE.Color[] | undefined {
  const { color = WHITE, map, vertexColors } = thing.material as Painted
  const texels = sample(thing, map, images)
  const isTinted = vertexColors && thing.geometry.hasAttribute('color')
  if (!texels && !isTinted) return undefined
  return Array.from({ length: thing.shape.info.triangleCount }, (_, triangle) => {
    const albedo = (texels?.[triangle]?.convertSRGBToLinear() ?? WHITE.clone()).multiply(color)
    if (!isTinted) return albedo
    return albedo.multiply(new THREE.Color().fromArray(meanOf(thing, 'color', triangle, 3)))
  })
}

function shapeOf({ geometry }: Thing, triangles: number[]): Shape {
  const points = geometry.getAttribute('position')
  const vertices = Float32Array.from({ length: 9 * triangles.length }, (_, i) => {
    const corner = 3 * (triangles[Math.floor(i / 9)] as number) + (Math.floor(i / 3) % 3)
    return points.getComponent(geometry.index?.getX(corner) ?? corner, i % 3)
  })
  return Shape.mesh({ vertices })
}

// An occluder has one emissive colour, so a mesh with an emissive texture is split by that.
function patchesOf(thing: Thing, images: Images, made: Shape[]): Patch[] {
  const { emissive = BLACK, emissiveIntensity = 1, emissiveMap } = thing.material as Painted
  const glow = emissive.clone().multiplyScalar(emissiveIntensity)
  const colors = colorsOf(thing, images)
  const surfaceOf = (color: THREE.Color, firstTriangle: number): Surface =>
    ({ firstTriangle, triangleCount: 1, color })
  const texels = glow.equals(BLACK) ? undefined : sample(thing, emissiveMap, images)
  if (!texels) return [{ shape: thing.shape, surfaces: colors?.map(surfaceOf), glow }]

  const groups = new Map<number, number[]>()
  texels.forEach((texel, triangle) => {
    texel.fromArray([...texel].map((value) => GLOW_STEP * Math.round(value / GLOW_STEP)))
    const hex = texel.convertSRGBToLinear().getHex()
    if (!groups.get(hex)?.push(triangle)) groups.set(hex, [triangle])
  })
  return [...groups].map(([hex, triangles]) => {
    const shape = shapeOf(thing, triangles)
    made.push(shape)
    const surfaces = colors && triangles.map((at, i) => surfaceOf(colors[at] as THREE.Color, i))
    return { shape, surfaces, glow: new THREE.Color(hex).multiply(glow) }
  })
}

function materialOf({ color = WHITE, userData }: Painted, { surfaces, glow }: Patch): Material {
  const specular = typeof userData.mirror === 'number' ? userData.mirror : 0
  const albedo = color.clone().multiplyScalar(1 - specular)
  // The tracer's ambient light ignores albedo, so a faint glow keeps the colour in the shadows.
  const emissive = albedo.clone().multiplyScalar(surfaces ? 0 : 0.14).add(glow)
  return { kind: specular >= 0.15 ? 'phong' : 'lambert', albedo, emissive, specular, shininess: 60 }
}

export function makeTracer(level: Level): Tracer {
  const images: Images = new Map()
  const known = new Map<string, Patch[]>()
  const made: Shape[] = []
  try {
    return new Tracer(level.things.flatMap((thing, id) => {
      const { geometry, material, layer } = thing
      if ((level.mask & (1 << layer)) === 0) return []
      const key = `${geometry.uuid} ${material.uuid}`
      const patches = known.get(key) ?? patchesOf(thing, images, made)
      known.set(key, patches)
      const { matrix } = level.world.get(id)
      return patches.map((patch) => {
        const { shape, surfaces } = patch
        return { shape, surfaces, matrix, material: materialOf(material, patch) }
      })
    }))
  } finally {
    for (const shape of made) shape.dispose()
  }
}
