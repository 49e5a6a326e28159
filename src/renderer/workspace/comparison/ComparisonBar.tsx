import { Box, Button, NativeSelect, SegmentedControl } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { IconArrowsLeftRight, IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { ExportDialog } from '../../export/ExportDialog.tsx'
import { reporting } from '../../shell/notify.ts'
import { editsSaved } from '../editing/label-document.ts'
import { IconButton } from '../IconButton.tsx'
import { planeTitle } from '../plane-names.ts'
import { nameInStudy, openComparison } from '../segmentations.ts'
import { LabelDisplay } from '../sidebar/Preferences.tsx'
import { update, useWorkspace } from '../store.ts'
import classes from './comparison.module.css'
import { LabelMatching } from './LabelMatching.tsx'
import { Raters } from './Raters.tsx'
import { changeComparison, SIDE_TITLES, type Side, type Sides } from './sides.ts'

export function ComparisonBar(sides: Sides): ReactNode {
  const { reference, test } = sides
  const series = useWorkspace((state) => state.series)
  const planes = useWorkspace((state) => state.planes)
  const plane = useWorkspace((state) => state.plane)
  const segmentations = useWorkspace((state) => state.segmentations)
  const pairs = useWorkspace((state) => state.comparison?.pairs)
  const [reportOpened, report] = useDisclosure()
  const swap = (): void =>
    changeComparison({
      reference: test.id,
      test: reference.id,
      pairs: pairs?.map((pair) => ({ reference: pair.test, test: pair.reference })),
    })
  const choice = (side: Side): ReactNode => (
    <NativeSelect
      size="xs"
      flex="0 1 14rem"
      aria-label={SIDE_TITLES[side]}
      data={segmentations.map((one) => ({ value: one.id, label: nameInStudy(one) }))}
      value={sides[side].id}
      onChange={({ target: { value } }) => {
        if (value === reference.id || value === test.id) swap()
        else openComparison(side === 'test' ? reference.id : value, side === 'test' ? value : test.id)
      }}
    />
  )
  return (
    <div className={classes.bar} role="group" aria-label="Comparison">
      {choice('reference')}
      <IconButton label="Swap reference and test" icon={IconArrowsLeftRight} onClick={swap} />
      {choice('test')}
      <LabelMatching {...sides} />
      <Raters />
      {planes.length > 1 && (
        <SegmentedControl
          size="xs"
          flex="none"
          aria-label="Plane"
          data={planes.map(({ name }) => ({ value: name, label: planeTitle(series, name) }))}
          value={plane.name}
          onChange={(chosen) => update({ plane: planes.find(({ name }) => name === chosen) })}
        />
      )}
      <Box flex="0 1 17rem" px="xs">
        <LabelDisplay />
      </Box>
      <Button
        ml="auto"
        flex="none"
        variant="default"
        onClick={() => reporting('The segmentation is not saved', editsSaved().then(report.open))}
      >
        Report…
      </Button>
      <ExportDialog segmentation={test} {...{ reference, pairs }} opened={reportOpened} onClose={report.close} />
      <Button
        variant="default"
        aria-label="Close the comparison"
        flex="none"
        leftSection={<IconX size={14} />}
        onClick={() => update({ comparison: undefined, enlarged: undefined })}
      >
        Close
      </Button>
    </div>
  )
}
