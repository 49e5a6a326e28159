import { useMemo, type ReactNode } from 'react'
import { pairLabels } from '../../../core/metrics/pairing.ts'
import { isKnee } from '../../../core/volume/label-tables.ts'
import type { Segmentation } from '../../api/library.ts'
import { useSavedQuery } from '../editing/use-saved-query.ts'
import { requestFigures } from '../requests.ts'
import { segmentationOf, useWorkspace, type Comparison } from '../store.ts'
import classes from './comparison.module.css'
import { ComparisonBar } from './ComparisonBar.tsx'
import { ComparisonViews } from './ComparisonViews.tsx'
import { FiguresTable } from './FiguresTable.tsx'
import { SlicePlot } from './SlicePlot.tsx'

const FIGURES_PAUSE_MS = 300

export function ComparisonScreen({ comparison }: { comparison: Comparison }): ReactNode {
  const reference = useWorkspace((state) => segmentationOf(state, comparison.reference))
  const test = useWorkspace((state) => segmentationOf(state, comparison.test))
  return reference && test && <Compared {...comparison} reference={reference} test={test} />
}

interface Props extends Pick<Comparison, 'pairs' | 'focus'> {
  reference: Segmentation
  test: Segmentation
}

function Compared({ reference, test, pairs: chosen, focus }: Props): ReactNode {
  const pairs = useMemo(
    () => chosen ?? pairLabels(reference.labels, test.labels),
    [chosen, reference.labels, test.labels],
  )
  const shown = useMemo(() => (focus ? [focus] : pairs), [focus, pairs])
  const lesions = [reference, test].some(({ run, sourceRun }) => (run ?? sourceRun)?.workflow === 'lesion')
  const ids = [reference.id, test.id]
  const order = { reference: reference.id, test: test.id, pairs: chosen, lesions }
  const quick = useSavedQuery(['figures', chosen], ids, FIGURES_PAUSE_MS, (signal) =>
    requestFigures({ ...order, skipThickness: true }, signal),
  )
  // Cartilage thickness takes several times as long as all the rest, so its columns follow.
  const measuring = !quick.updating && [reference, test].some(({ labels }) => isKnee(labels))
  const full = useSavedQuery(['thickness', chosen], measuring ? ids : [], 0, (signal) => requestFigures(order, signal))
  const figures = measuring && !full.updating ? full : quick
  const sides = { reference, test }
  return (
    <div className={classes.screen}>
      <ComparisonBar {...sides} pairs={pairs} />
      <ComparisonViews {...sides} pairs={pairs} shown={shown} figuresReady={figures.data !== undefined} />
      <div className={classes.results}>
        <FiguresTable {...figures} focus={focus} measuring={full.updating} />
        <SlicePlot {...sides} pairs={shown} />
      </div>
    </div>
  )
}
