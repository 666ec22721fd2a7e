// Draws the runner in three.js, with each joint where a snapshot of the world has it.
import type { Snapshot } from 'rayprobe'
import * as THREE from 'three'
import { clone } from 'three/addons/utils/SkeletonUtils.js'
import { RUNNER } from './server.js'

export class Puppet {
  readonly root: THREE.Object3D
  /** In the order of `traverse`, which is how `modelFromThree` numbers them. */
  readonly joints: THREE.Object3D[] = []

  constructor(model: THREE.Object3D, material: THREE.Material) {
    this.root = clone(model)
    this.root.traverse((joint) => {
      joint.matrixWorldAutoUpdate = false
      this.joints.push(joint)
      if (!(joint instanceof THREE.Mesh)) return
      joint.geometry.computeVertexNormals()
      Object.assign(joint, { material, frustumCulled: false, castShadow: !material.transparent })
    })
  }

  pose(snapshot: Snapshot): void {
    this.joints.forEach((joint, i) => joint.matrixWorld.fromArray(snapshot.getJoint(RUNNER, i)))
  }

  dispose(): void {
    this.root.removeFromParent()
    for (const joint of this.joints) {
      if (!(joint instanceof THREE.SkinnedMesh)) continue
      joint.geometry.dispose()
      joint.skeleton.dispose()
    }
  }
}
