import { Bytes, Floats, Ints, floatAt, intAt, setFloat } from './include/memory.as'
import { nextNode } from './include/tree.as'

function addLeaf(sums: Floats, leaf: Bytes, classCount: i32): void {
  for (let k = 0; k < classCount; k++) setFloat(sums, k, floatAt(sums, k) + f32(load<u8>(leaf + k)))
}

/** Averages the leaves that each row of a block reaches. Four rows walk side by side, to hide the wait for memory. */
export function voteRows(
  block: i32,
  table: Bytes,
  rowCount: i32,
  rowsPerBlock: i32,
  featureCount: i32,
  classCount: i32,
  allNodes: Ints,
  allPosteriors: Bytes,
  roots: Ints,
  treeCount: i32,
  probabilities: Floats,
): void {
  const first = block * rowsPerBlock
  const last = min(rowCount, first + rowsPerBlock) - 1
  const stride = classCount * 4
  for (let tree = 0; tree < treeCount; tree++) {
    const nodes = allNodes + intAt(roots, tree) * 4
    const posteriors = allPosteriors + intAt(roots, tree) * classCount
    for (let row = first; row <= last; row += 4) {
      const rowA = table + row * featureCount
      const rowB = table + min(last, row + 1) * featureCount
      const rowC = table + min(last, row + 2) * featureCount
      const rowD = table + min(last, row + 3) * featureCount
      let a = 0
      let b = 0
      let c = 0
      let d = 0
      // Children come after their parents, so the sum stops growing only when all four are at leaves.
      for (let before = -1; a + b + c + d !== before;) {
        before = a + b + c + d
        a = nextNode(intAt(nodes, a), rowA)
        b = nextNode(intAt(nodes, b), rowB)
        c = nextNode(intAt(nodes, c), rowC)
        d = nextNode(intAt(nodes, d), rowD)
      }
      const sums = probabilities + row * stride
      addLeaf(sums, posteriors + a * classCount, classCount)
      if (row + 1 <= last) addLeaf(sums + stride, posteriors + b * classCount, classCount)
      if (row + 2 <= last) addLeaf(sums + 2 * stride, posteriors + c * classCount, classCount)
      if (row + 3 <= last) addLeaf(sums + 3 * stride, posteriors + d * classCount, classCount)
    }
  }
  for (let n = first * classCount; n < (last + 1) * classCount; n++) {
    setFloat(probabilities, n, floatAt(probabilities, n) / (f32(treeCount) * 255))
  }
}
