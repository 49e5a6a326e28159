import type { Label, LabelInfo } from '../../core/volume/labels.ts'
import { parseStatement } from '../../core/volume/statement.ts'
import type { FoundScan } from '../scan.ts'
import { labelFrom } from '../segments/label.ts'
import { describeLayer, layerWarnings } from '../segments/layers.ts'
import { numbersIn } from '../text-header.ts'

/** Makes the volumes of a .seg.nrrd into layers of named segments, and leaves those of any other NRRD alone. */
export function withSegments(volumes: FoundScan[], keys: Map<string, string>): FoundScan[] {
  const numbers = new Set([...keys.keys()].flatMap((key) => /^Segment(\d+)_/.exec(key)?.[1] ?? []))
  if (numbers.size === 0) return volumes
  const segments = [...numbers].map((number) => {
    const field = (name: string): string | undefined => keys.get(`Segment${number}_${name}`)
    const rgb = numbersIn(field('Color')).map((share) => 255 * share)
    // Before Slicer 4.11, each segment was a layer of ones.
    const layer = Number(field('Layer') ?? (volumes.length > 1 ? number : 0))
    return {
      layer,
      label: labelFrom(Number(field('LabelValue') ?? 1), field('Name') ?? '', rgb, anatomyIn(field('Tags'))),
    }
  })
  const layers = Map.groupBy(segments, ({ layer }) => layer)
  const stated = parseStatement(keys.get('Lamina_Statement') ?? '')
  return volumes.map((volume, index) => {
    const labelInfo: LabelInfo = { labels: layers.get(index)?.map(({ label }) => label) ?? [], ...stated }
    return {
      ...volume,
      ...describeLayer('segments', labelInfo, index, volumes.length),
      async load() {
        const scan = await volume.load()
        return { ...scan, labelInfo, warnings: [...scan.warnings, ...layerWarnings(volumes.length)] }
      },
    }
  })
}

/** A terminology entry is a list's name, a category, a type and more, joined by tildes. */
function anatomyIn(tags = ''): Label['anatomy'] {
  const [scheme, value, meaning] = /TerminologyEntry:[^~|]*~[^~|]*~([^~|]*)/.exec(tags)?.[1].split('^') ?? []
  return meaning ? { scheme, value, meaning } : undefined
}
