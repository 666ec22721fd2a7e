// The structs that only the host's module needs, or needs more of, in the form of wasm/layout.ts.
// A test holds them to the headers.
import * as library from '../../wasm/layout.js'

export {
  collider_desc, hit, model, model_channel, model_clip, model_mesh, ray
} from '../../wasm/layout.js'

export const model_node = { ...library.model_node, name: 0, is_skinned: 104 }
export const dcl_finding = {
  sizeof: 80, hit: 0, verdict: 64, entity: 68, layers: 72, mesh_name: 76
}
