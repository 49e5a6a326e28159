import { Button, Group } from '@mantine/core'
import { notifications } from '@mantine/notifications'
import type deletionsFeature from '../../service/features/deletions.ts'
import { changing, featureClient, json } from '../api/client.ts'
import { reporting } from '../shell/notify.ts'

const client = featureClient<typeof deletionsFeature>('deletions')
/** The offer ends a little before the service stops honouring it. */
const MARGIN_MS = 2000

/** Deletes series, segmentations or models, and offers to undo it. `what` is such as "Segmentation" or "3 series". */
export async function deleteWithUndo(ids: string[], what: string): Promise<void> {
  const deletion = await reporting('Nothing was deleted', changing(json(client.index.$post({ json: { ids } }))))
  if (!deletion) return
  const id = deletion.deletionId
  const answer = (route: 'undo' | 'finish', failure: string) => (): void => {
    notifications.hide(id)
    void reporting(failure, changing(client[':id'][route].$post({ param: { id } })))
  }
  const message = (
    <Group gap="xs" mt={6}>
      <Button onClick={answer('undo', 'The deletion was not undone')}>Undo</Button>
      <Button variant="default" onClick={answer('finish', 'The files were not erased')}>
        Erase now
      </Button>
    </Group>
  )
  notifications.show({ id, title: `${what} deleted`, message, role: 'status', autoClose: false })
  // A notification's own timer pauses under the pointer, and the service's does not.
  setTimeout(() => notifications.hide(id), deletion.undoMs - MARGIN_MS)
}
