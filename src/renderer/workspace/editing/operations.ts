import { marginMm, type Operation } from '../../../core/editing/operation.ts'
import { paint, reshape } from '../../../core/editing/paint.ts'
import { boundingBox, crop, growBox } from '../../../core/volume/box.ts'
import { maskOfLabels, type Label } from '../../../core/volume/labels.ts'
import { showError } from '../../shell/notify.ts'
import { requestOperation } from '../requests.ts'
import { workspace } from '../store.ts'
import { beginEdit, tell } from './edit.ts'

/** Reshapes a label, by default the active one. The solver does the work, on the box around the label. */
export async function applyOperation(operation: Operation, label?: Label): Promise<void> {
  const editing = beginEdit('operation', label)
  if (!editing) return
  const { document, stroke, pen } = editing
  try {
    const mask = maskOfLabels(document.map, [pen.label])
    const tight = boundingBox(mask)
    const box = tight && growBox(tight, mask, marginMm(operation))
    const result = box && (await requestOperation(crop(mask, box), operation))
    // The series may have been closed meanwhile, and nothing is changed unseen.
    if (
      !workspace()
        .documents?.values()
        .some((open) => open === document)
    )
      return
    if (result) reshape(stroke, document.map, box, result, pen)
    if (!editing.finish()) tell(box ? whyUnchanged(operation) : 'The label is empty.')
  } catch (error) {
    editing.finish()
    showError('The label was not changed', error)
  }
}

function whyUnchanged(operation: Operation): string {
  if (operation.kind === 'fill-between') return 'Nothing changed. Draw on two slices of this plane, with a gap between.'
  return 'distanceMm' in operation ? 'Nothing changed. Try a distance of at least a voxel.' : 'Nothing changed.'
}

/** Says whether the label could be edited. */
export function clearLabel(label: Label): boolean {
  const editing = beginEdit('stroke', label)
  if (!editing) return false
  const { voxels } = editing.document.map
  const everywhere = (visit: (offset: number) => void): void => {
    for (let offset = 0; offset < voxels.length; offset++) if (voxels[offset] === label.value) visit(offset)
  }
  paint(editing.stroke, voxels, everywhere, editing.pen, true)
  editing.finish()
  return true
}
