// Reads a scene's model as the native loader does, so that both hosts give the same replies.
import type { SceneFiles } from '../folder/files.js'
import { Clips } from './clips.js'
import { Decoder } from './decoder.js'
import { GltfFile } from './file.js'
import { Meshes } from './meshes.js'
import type { SceneModel } from './model.js'
import { readNodes } from './nodes.js'

/** Throws the cause if it cannot be read. `warn` hears of the parts that are left out. */
export async function readModel(
  files: SceneFiles,
  path: string,
  warn: (cause: string) => void
): Promise<SceneModel> {
  const file = new GltfFile(files, path, warn)
  const decoder = new Decoder(file)
  const placed = new Meshes(file, decoder)
  const { nodes, numbers } = await readNodes(file, decoder, placed)
  const meshes = await placed.read()
  const clips = await new Clips(file, decoder, numbers).read()
  if (meshes.every(({ indices }) => indices.length === 0)) {
    warn('the model has no triangles; points and lines cannot be hit')
  }
  return { meshes, nodes, clips }
}
