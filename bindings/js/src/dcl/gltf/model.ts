// As much of a model as the host uses. Skins stay as they were bound, and morphs as they rest.

/** In place of an index: no parent, or no mesh. */
export const NONE = -1

export interface SceneMesh {
  vertices: Float32Array
  indices: Uint32Array
}

/** A node's transform, to its parent's space. */
export interface Placement {
  position: ArrayLike<number>
  rotation: ArrayLike<number>
  scale: ArrayLike<number>
  /** 12 numbers, by columns, in place of those. They are then the identity's. */
  matrix?: ArrayLike<number>
}

export interface SceneNode extends Placement {
  name: string
  parent: number
  mesh: number
  isSkinned: boolean
}

export interface SceneChannel {
  node: number
  property: 'position' | 'rotation' | 'scale'
  interpolation: 'linear' | 'step' | 'cubicSpline'
  times: Float32Array
  values: Float32Array
}

export interface SceneClip {
  name: string
  duration: number
  channels: SceneChannel[]
}

export interface SceneModel {
  meshes: SceneMesh[]
  /** In the native reader's order, since a node's number breaks ties between hits. */
  nodes: SceneNode[]
  clips: SceneClip[]
}
