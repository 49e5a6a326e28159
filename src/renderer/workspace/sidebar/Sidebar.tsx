import { IconEye, IconEyeOff } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { IconButton } from '../IconButton.tsx'
import { activeSegmentation, update, useWorkspace } from '../store.ts'
import classes from '../workspace.module.css'
import { ActiveSegmentation } from './ActiveSegmentation.tsx'
import { ImageDisplay } from './ImageDisplay.tsx'
import { LabelTable } from './LabelTable.tsx'
import { MapDisplay } from './MapDisplay.tsx'
import { NewSegmentation } from './NewSegmentation.tsx'
import { LabelDisplay } from './Preferences.tsx'
import { Section } from './Section.tsx'
import { SegmentationList } from './SegmentationList.tsx'

export function Sidebar(): ReactNode {
  const active = useWorkspace(activeSegmentation)
  const labelsShown = useWorkspace((state) => state.labelsShown)
  const showOrHide = (
    <IconButton
      small
      label={labelsShown ? 'Hide all labels' : 'Show all labels'}
      shortcut="S"
      icon={labelsShown ? IconEye : IconEyeOff}
      onClick={() => update({ labelsShown: !labelsShown })}
    />
  )
  return (
    <aside className={classes.side} aria-label="Segmentations and display" data-scrolls>
      <Section title="Segmentations" actions={<NewSegmentation />}>
        <SegmentationList />
        {active && <ActiveSegmentation key={active.id} segmentation={active} />}
      </Section>
      {active && (
        <Section title="Labels" actions={showOrHide}>
          <LabelTable />
          <LabelDisplay />
        </Section>
      )}
      <MapDisplay />
      <ImageDisplay />
    </aside>
  )
}
