import { Center, Flex, Loader } from '@mantine/core'
import { lazy, Suspense, useEffect, type ReactElement } from 'react'
import { BatchScreen } from '../batch/BatchScreen.tsx'
import { PathPicker } from '../controls/PathPicker.tsx'
import { ImportReportDialog } from '../library/ImportReportDialog.tsx'
import { LibraryScreen } from '../library/LibraryScreen.tsx'
import { DropTarget } from './DropTarget.tsx'
import { ErrorBoundary } from './ErrorBoundary.tsx'
import { usePlace } from './navigation.ts'
import { TopBar } from './TopBar.tsx'

const loadWorkspace = () => import('../workspace/Workspace.tsx')
const Workspace = lazy(async () => ({ default: (await loadWorkspace()).Workspace }))
/** The viewer is most of the code. It loads once the library is on screen, while the user is still choosing. */
const PRELOAD_AFTER_MS = 300

export function App(): ReactElement {
  const place = usePlace()
  useEffect(() => void setTimeout(loadWorkspace, PRELOAD_AFTER_MS), [])
  const loading = (
    <Center flex={1}>
      <Loader size="sm" />
    </Center>
  )
  return (
    <Flex direction="column" h="100%">
      <TopBar place={place} />
      <Flex component="main" flex={1} mih={0}>
        <ErrorBoundary key={place.screen === 'series' ? place.seriesId : place.screen}>
          <Suspense fallback={loading}>
            {place.screen === 'library' && <LibraryScreen />}
            {place.screen === 'batch' && <BatchScreen />}
            {place.screen === 'series' && <Workspace seriesId={place.seriesId} segmentationId={place.segmentationId} />}
          </Suspense>
        </ErrorBoundary>
      </Flex>
      <DropTarget />
      <ImportReportDialog />
      <PathPicker />
    </Flex>
  )
}
