// A node is one 32-bit word: threshold (8 bits), feature (10) and left child (14). A value above the threshold goes to
// the node after the left child. A leaf has threshold 255 and is its own left child, so a walk needs no branch.

export function packNode(threshold: i32, feature: i32, left: i32): i32 {
  return threshold | (feature << 8) | (left << 18)
}

export function nextNode(node: i32, row: usize): i32 {
  return (node >>> 18) + i32(i32(load<u8>(row + ((node >>> 8) & 1023))) > (node & 255))
}
