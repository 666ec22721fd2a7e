// Reads GLB through three.js, and flattens its nodes, instances, skins and morphs into parts.
import * as THREE from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { causeOf, NOT_DOWNLOADED } from '../page.js'
import { checkGlb } from './glb-check.js'
import { makePiece, NO_SUCH_VERTEX, ONLY_POINTS, type Part, type Piece } from './part.js'

const BASIS = 'KHR_texture_basisu'

function whitePixel(): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 })
  const pixel = new ImageData(new Uint8ClampedArray(4).fill(255), 1)
  canvas.getContext('2d')?.putImageData(pixel, 0, 0)
  return canvas.toDataURL()
}

// A texture that is in another file, or that needs a transcoder, is left white.
async function parse(data: ArrayBuffer): Promise<GLTF> {
  const manager = new THREE.LoadingManager()
  manager.setURLModifier((url) => (/^(data|blob):/i.test(url) ? url : whitePixel()))
  let lacksDecoder = false
  const downloads = new THREE.LoadingManager(undefined, undefined, () => (lacksDecoder = true))
  const draco = new DRACOLoader(downloads)
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder)
  loader.register(({ json }) => ({
    name: BASIS,
    loadTexture: (i) =>
      json.textures[i].extensions?.[BASIS] ? Promise.resolve(null as never) : null
  }))
  try {
    return await loader.parseAsync(data, '')
  } catch (error) {
    if (lacksDecoder) throw new Error(NOT_DOWNLOADED)
    // Draco's worker fails with a plain object.
    const cause = causeOf((error as { error?: unknown } | undefined)?.error ?? error)
    throw new Error(`it is damaged (${cause.replace(/THREE\.\w+: /, '')})`)
  } finally {
    draco.dispose()
  }
}

function isPosed(mesh: THREE.Mesh): boolean {
  return mesh instanceof THREE.SkinnedMesh || !!mesh.morphTargetInfluences?.some(Boolean)
}

// A mesh in its present pose, with plain floats for positions. Null if it has no triangle.
function pieceOf(mesh: THREE.Mesh): Piece | null {
  const { attributes, index } = mesh.geometry
  const count = attributes.position?.count ?? 0
  const cornerCount = 3 * Math.floor((index?.count ?? count) / 3)
  if (count === 0 || cornerCount === 0) return null
  const corners = Uint32Array.from({ length: cornerCount }, (_, i) => index?.getX(i) ?? i)
  if (corners.some((corner) => corner >= count)) throw new Error(NO_SUCH_VERTEX)
  const vertices = new Float64Array(3 * count)
  const vertex = new THREE.Vector3()
  for (let i = 0; i < count; i++) mesh.getVertexPosition(i, vertex).toArray(vertices, 3 * i)

  const piece = makePiece(vertices)
  piece.geometry.setIndex(new THREE.BufferAttribute(corners, 1))
  for (const [name, attribute] of Object.entries(attributes)) {
    if (!/^(normal|tangent|color|uv\d?)$/.test(name)) continue
    if (attribute.count < count) throw new Error(`a mesh has too few values of "${name}"`)
    if (name !== 'normal' || !isPosed(mesh)) piece.geometry.setAttribute(name, attribute)
  }
  if (!piece.geometry.hasAttribute('normal')) piece.geometry.computeVertexNormals()
  return piece
}

// three.js rewrites names for its own use, but keeps a node's true one in its user data.
function nameOf(mesh: THREE.Mesh, { parser }: GLTF): string {
  const source = parser.associations.get(mesh)
  const node = source?.nodes === undefined && !mesh.userData.name ? mesh.parent : mesh
  return String(node?.userData.name ?? parser.json.meshes?.[source?.meshes ?? -1]?.name ?? '')
}

function adapt(material: THREE.Material): THREE.Material {
  // Rays hit both sides of a triangle, so both are drawn.
  material.side = THREE.DoubleSide
  // With no surroundings to reflect, pure metal would be black.
  if (material instanceof THREE.MeshStandardMaterial) {
    material.metalness = Math.min(material.metalness, 0.3)
  }
  return material
}

function placesOf(mesh: THREE.Mesh): THREE.Matrix4[] {
  if (!(mesh instanceof THREE.InstancedMesh)) return [mesh.matrixWorld.clone()]
  return Array.from({ length: mesh.count }, (_, i) =>
    new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld)
  )
}

export async function readGlb(data: ArrayBuffer): Promise<Part[]> {
  checkGlb(data)
  const gltf = await parse(data)
  const scene = gltf.scene as THREE.Group | undefined
  if (!scene) throw new Error('it has no scene')
  scene.updateMatrixWorld(true)

  const parts: Part[] = []
  const pieces = new Map<object, Piece | null>()
  let hasPoints = false
  scene.traverse((object) => {
    hasPoints ||= object instanceof THREE.Points || object instanceof THREE.Line
    if (!(object instanceof THREE.Mesh)) return
    const key = isPosed(object) ? object : object.geometry
    const piece = pieces.get(key) ?? pieceOf(object)
    pieces.set(key, piece)
    if (!piece) return
    const material = adapt(object.material)
    const name = nameOf(object, gltf)
    placesOf(object).forEach((place, i, places) => {
      const label = places.length > 1 ? `${name || 'Instance'} [${i}]` : name
      const matrix = place.multiply(piece.matrix)
      parts.push({ name: label, geometry: piece.geometry, material, matrix })
    })
  })
  if (parts.length === 0 && hasPoints) throw new Error(ONLY_POINTS)
  return parts
}
