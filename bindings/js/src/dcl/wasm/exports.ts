// The functions of the host's WebAssembly module. Its build exports exactly those that are named
// here, and wasm/host/host.h describes those that are not the library's.
import type { Address, Status } from '../../wasm/exports.js'

type A = Address

export interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer }
  _initialize(): void
  calloc(count: number, size: number): A
  free(block: A): void

  open_scene(x: number, y: number, parcels: A, count: number, state: A, size: number): Status
  get_scene(): A
  apply_input(kind: number, frame: A): A
  run_frame(seconds: number): Status
  get_awaited_path(): A
  resume_frame(outcome: number, model: A): Status
  lower_text(letters: A, size: number): void
  list_colliders(colliders: A, count: number): void
  get_entity(id: bigint): number
  get_mesh_name(id: bigint, part: number): A
  get_place(entity: number, place: A): number

  rpb_status_text(status: Status): A
  rpb_transform_from(transform: A, position: A, rotation: A, scale: A): void
  rpb_shape_retain(shape: A): A
  rpb_shape_release(shape: A): void
  rpb_shape_save(shape: A, bytes: A, capacity: number, size: A): Status
  rpb_world_list(world: A, keys: A, capacity: number): number
  rpb_dcl_scene_receive(scene: A, batch: A, size: number): Status
  rpb_dcl_scene_world(scene: A): A
  rpb_dcl_scene_explain(scene: A, ray: A, findings: A, capacity: number, total: A): Status
}

/** What the module imports. None may throw. */
export type Imports = {
  js_reply: (context: A, batch: A, size: number) => void
  js_warn: (context: A, message: A) => void
  js_release_model: (context: A, model: A) => void
}
