/** Limits of the node word, which `kernels/include/tree.as.ts` lays out. */
export const MAX_FEATURES = 2 ** 10
export const MAX_NODES = 2 ** 14

export interface Tree {
  nodes: Int32Array
  /** Per node and class, the share of the node's training rows, out of 255. */
  posteriors: Uint8Array
}

/** Samples by features, each quantised to a byte; a sample's features are neighbours. */
export interface FeatureTable {
  values: Uint8Array
  featureCount: number
}

/** Whether every walk ends at a leaf and reads only what exists. The kernels check nothing, so ask of any stored tree. */
export function isSoundTree({ nodes, posteriors }: Tree, featureCount: number, classCount: number): boolean {
  for (let index = 0; index < nodes.length; index++) {
    const left = nodes[index] >>> 18
    const leadsOn = left === index ? (nodes[index] & 255) === 255 : left > index && left + 1 < nodes.length
    if (!leadsOn || (nodes[index] >>> 8) % MAX_FEATURES >= featureCount) return false
  }
  return nodes.length > 0 && posteriors.length === nodes.length * classCount
}
