import { Alert, Center, Loader } from '@mantine/core'
import { Activity, useEffect, useState, type ReactNode } from 'react'
import { withVoxels } from '../../core/volume/volume.ts'
import { fetchSeriesVoxels, useSeries } from '../api/library.ts'
import { Message } from '../shell/Message.tsx'
import { ComparisonScreen } from './comparison/ComparisonScreen.tsx'
import { useDocumentLoading } from './editing/documents.ts'
import './editing/save-warning.ts'
import { useLibrarySync } from './library-sync.ts'
import { Sidebar } from './sidebar/Sidebar.tsx'
import { StatusBar } from './StatusBar.tsx'
import { closeWorkspace, openWorkspace, useWorkspace } from './store.ts'
import { useShortcuts } from './tools/shortcuts.ts'
import { Toolbar } from './tools/Toolbar.tsx'
import { useHeatLoading } from './views/layers.ts'
import { Planes } from './views/Planes.tsx'
import { SeriesWarnings } from './SeriesWarnings.tsx'
import { Workflows } from './Workflows.tsx'
import classes from './workspace.module.css'

interface Props {
  seriesId: string
  /** The segmentation to show first. By default, the latest. */
  segmentationId?: string
}

/** The screen of an open series. */
export function Workspace({ seriesId, segmentationId }: Props): ReactNode {
  const { data: series, error: unlisted } = useSeries(seriesId)
  const [unread, setUnread] = useState<Error>()
  const open = useWorkspace((state) => state.series?.id === seriesId)

  useEffect(() => {
    if (!series || open) return undefined
    let wanted = true
    fetchSeriesVoxels(series.id).then(
      (voxels) => wanted && openWorkspace(series, withVoxels(series.grid, voxels)),
      setUnread,
    )
    return () => void (wanted = false)
  }, [series, open])
  useEffect(() => closeWorkspace, [])

  if (open) return <OpenSeries segmentationId={segmentationId} />
  const error = unlisted ?? unread
  return (
    <Center className={classes.workspace}>
      {error ? (
        <Alert color="red" title="This series cannot be opened">
          <Message text={error.message} />
        </Alert>
      ) : (
        <Loader color="gray" role="status" aria-label="Opening the series" />
      )}
    </Center>
  )
}

function OpenSeries({ segmentationId }: Pick<Props, 'segmentationId'>): ReactNode {
  useLibrarySync(segmentationId)
  useDocumentLoading()
  useHeatLoading()
  useShortcuts()
  const comparison = useWorkspace((state) => state.comparison)
  return (
    <div className={classes.workspace}>
      <Toolbar />
      <SeriesWarnings />
      <div className={classes.body}>
        {/* Behind a comparison the panels keep their settings, and ask nothing of the solver. */}
        <Activity mode={comparison ? 'hidden' : 'visible'}>
          <Workflows />
        </Activity>
        {comparison ? (
          <ComparisonScreen comparison={comparison} />
        ) : (
          <>
            <Planes />
            <Sidebar />
          </>
        )}
      </div>
      <StatusBar />
    </div>
  )
}
