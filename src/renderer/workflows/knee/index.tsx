import { Accordion, Button, Stack, ThemeIcon } from '@mantine/core'
import { IconBone } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import { JobProgress } from '../../controls/JobProgress.tsx'
import type { Workflow } from '../../workspace/panel.ts'
import { BonesStep } from './BonesStep.tsx'
import { CartilageStep } from './CartilageStep.tsx'
import { KneeModels } from './KneeModels.tsx'
import { PriorStep } from './PriorStep.tsx'
import { ResultsStep } from './ResultsStep.tsx'
import { useKnee } from './use-knee.ts'

const STEPS = Object.entries({ Bones: BonesStep, Prior: PriorStep, Cartilage: CartilageStep, Results: ResultsStep })

function KneePanel(): ReactElement {
  const knee = useKnee()
  const [open, setOpen] = useState<string | null>(knee.details ? 'Results' : 'Bones')
  // A step that is being redone stays open for review; only a whole run moves on to its results.
  const runAll = async (): Promise<void> => void ((await knee.run()) && setOpen('Results'))
  return (
    <Stack gap="sm">
      {knee.gaps.field}
      <Button disabled={!knee.ready} onClick={runAll}>
        Segment knee
      </Button>
      <JobProgress job={knee.job.state} />
      <Accordion value={open} onChange={setOpen}>
        {STEPS.map(([title, Step], index) => (
          <Accordion.Item key={title} value={title}>
            <Accordion.Control
              icon={
                <ThemeIcon size="sm" radius="xl" fz="xs" variant={knee.details ? 'filled' : 'default'}>
                  {index + 1}
                </ThemeIcon>
              }
            >
              {title}
            </Accordion.Control>
            {/* A step shows its map only while it is mounted. */}
            <Accordion.Panel>{open === title && <Step knee={knee} />}</Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
      <KneeModels knee={knee} />
    </Stack>
  )
}

export default {
  title: 'Knee',
  icon: IconBone,
  Panel: KneePanel,
  suits: ({ name, studyDescription, patient, synthetic, laterality }) =>
    laterality !== '' ||
    /knee|knie|genou|rodilla|dess/i.test(`${name} ${studyDescription} ${synthetic ? patient.name : ''}`),
} satisfies Workflow
