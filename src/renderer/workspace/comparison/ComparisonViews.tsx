import { Badge, ColorSwatch, Group } from '@mantine/core'
import { useMemo, type ReactNode } from 'react'
import { meaningOf, type LabelPair } from '../../../core/metrics/pairing.ts'
import { DIFFERENCES } from '../../../core/pictures/difference.ts'
import { isEditTool, useWorkspace, workspace, type ViewName } from '../store.ts'
import { useOverlays, useUnderlays } from '../views/layers.ts'
import { PlaneView, SliceSlider } from '../views/PlaneView.tsx'
import layout from '../workspace.module.css'
import classes from './comparison.module.css'
import { differenceOverlay } from './difference.ts'
import { DistanceSurfaces } from './DistanceSurfaces.tsx'
import { SIDE_TITLES, SIDES, takeSide, type Side, type Sides } from './sides.ts'

interface Props extends Sides {
  /** The pairs that are drawn. */
  shown: LabelPair[]
  /** Surfaces are slower than figures, and wait for them. */
  figuresReady: boolean
}

export function ComparisonViews(props: Props): ReactNode {
  const flat = useWorkspace((state) => state.planes.length === 1)
  const enlarged = useWorkspace((state) => state.enlarged)
  const shows = (view: ViewName): boolean => !enlarged || enlarged === view
  return (
    <div className={layout.views} data-layout={enlarged ? 'one' : 'row'}>
      {SIDES.filter(shows).map((side) => (
        <SideView key={side} side={side} {...props} />
      ))}
      {shows('difference') && <DifferenceView {...props} />}
      {!flat && shows('3D') && <DistanceSurfaces {...props} />}
    </div>
  )
}

function SideView({ side, shown, pairs, reference, test }: Props & { side: Side }): ReactNode {
  const { id, name } = side === 'test' ? test : reference
  const plane = useWorkspace((state) => state.plane)
  const active = useWorkspace((state) => state.activeId === id)
  const editing = useWorkspace((state) => isEditTool(state.tool))
  // A structure has one colour on both sides, whatever its numbers: as in the table, that of the side that names it.
  const colours = useMemo(() => {
    const colourOf = (pair: LabelPair): string => {
      const labels = [
        ...reference.labels.filter(({ value }) => value === pair.reference[0]),
        ...test.labels.filter(({ value }) => value === pair.test[0]),
      ]
      return (labels.find(meaningOf) ?? labels.at(0))?.colour ?? '#ffffff'
    }
    return new Map(shown.flatMap((pair) => pair[side].map((value) => [value, colourOf(pair)] as const)))
  }, [shown, side, reference.labels, test.labels])
  return (
    <PlaneView
      view={side}
      plane={plane}
      title={`${SIDE_TITLES[side]}: ${name}`}
      colour={DIFFERENCES[side === 'test' ? 'onlyTest' : 'onlyReference'].colour}
      current={active && editing}
      overlays={useOverlays(id, colours)}
      onPress={() => (editing || workspace().tool === 'pick') && takeSide(side, pairs)}
      controls={
        active &&
        editing && (
          <Badge size="xs" variant="default" flex="none">
            Editing
          </Badge>
        )
      }
    />
  )
}

function DifferenceView({ reference, test, shown }: Props): ReactNode {
  const plane = useWorkspace((state) => state.plane)
  const a = useWorkspace((state) => state.documents.get(reference.id)?.map)
  const b = useWorkspace((state) => state.documents.get(test.id)?.map)
  const drawn = useWorkspace((state) => (state.labelsShown ? state.drawn : undefined))
  const underlays = useUnderlays()
  const overlays = useMemo(
    () => (a && b && drawn !== undefined ? [...underlays, differenceOverlay(a, b, shown)] : underlays),
    [a, b, shown, drawn, underlays],
  )
  const kinds = Object.values(DIFFERENCES).filter((kind) => kind !== DIFFERENCES.conflict || shown.length > 1)
  return (
    <PlaneView
      view="difference"
      plane={plane}
      title="Difference"
      current={false}
      overlays={overlays}
      controls={<SliceSlider plane={plane} name="Compared" />}
    >
      <div className={classes.key}>
        {kinds.map(({ name, colour }) => (
          <Group key={name} gap={5}>
            <ColorSwatch color={colour} size="0.6rem" radius={2} withShadow={false} />
            {name}
          </Group>
        ))}
      </div>
    </PlaneView>
  )
}
