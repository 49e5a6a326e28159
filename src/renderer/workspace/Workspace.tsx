import { Center } from '@mantine/core'
import type { ReactElement } from 'react'
import { thumbnailUrl } from '../api/library.ts'

export function Workspace({ seriesId }: { seriesId: string; segmentationId?: string }): ReactElement {
  return (
    <Center flex={1}>
      <img src={thumbnailUrl(seriesId)} alt="The middle slice" />
    </Center>
  )
}
