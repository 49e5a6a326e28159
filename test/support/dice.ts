/** Of one label in two arrays of voxels on the same grid. */
export function dice(a, b, label) {
  let [both, either] = [0, 0]
  for (let at = 0; at < a.length; at++) {
    both += Number(a[at] === label && b[at] === label)
    either += Number(a[at] === label) + Number(b[at] === label)
  }
  return (2 * both) / either
}

export const lowestDice = (a, b, labels) => Math.min(...labels.map((label) => dice(a, b, label)))
