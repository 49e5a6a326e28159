import { html } from 'hono/html'
import type { Lesion } from '../../core/lesion/lesions.ts'
import { metricBlocks, metricsIn, type MetricDefinition } from '../../core/metrics/definitions.ts'
import type { Measurement } from '../../core/metrics/measurements.ts'
import { DIFFERENCES } from '../../core/pictures/difference.ts'
import type { Overview } from '../../core/pictures/overview.ts'
import type { LabelInfo } from '../../core/volume/labels.ts'
import { columnOf, figuresOf, measurementColumns, type Column } from '../columns.ts'
import { alerts, badge, encodePng, figure, legend, page, swatch, table, type Html } from './page.ts'

export type Facts = [term: string, value: string][]

export interface Report extends Pick<LabelInfo, 'side' | 'reviewed'> {
  title: string
  scan: Facts
  method: Facts
  rows: Measurement[]
  /** Largest first, where the labels are of lesions. */
  lesions?: Lesion[]
  pictures: Overview[]
  /** Pictures of the difference from the reference, if there is one. */
  differences: Overview[]
  oriented: boolean
  unscaled: boolean
  warnings: string[]
}

const MOST_LESIONS = 30

export function renderReport(report: Report): string {
  const { title, side, reviewed, rows, warnings } = report
  const own = rows.filter(({ comparison }) => comparison?.pair.test.length !== 0)
  const badges = [
    ...(side ? [badge(side.toUpperCase())] : []),
    badge(reviewed ? 'Reviewed' : 'Not reviewed', !reviewed),
  ]
  return page(
    title,
    badges,
    html`${factList(report.scan)} ${warnings.length > 0 && html`<h2>Warnings</h2>`} ${alerts(warnings)}
      <h2>Measurements</h2>
      ${measurementTable(own, report.unscaled)} ${compartmentTable(rows)} ${lesionTable(report)} ${comparison(report)}
      <h2>Pictures</h2>
      ${pictures(report.pictures, report.oriented)}
      <section class="together">
        <h2>Method</h2>
        ${factList(report.method)}
      </section>`,
  )
}

function factList(facts: Facts): Html {
  return html`<dl>
    ${facts.map(
      ([term, value]) =>
        html`<dt>${term}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`
}

function measurementTable(rows: Measurement[], unscaled: boolean): Html {
  const hasThickness = rows.some(({ thicknessMm }) => thicknessMm !== undefined)
  const columns = measurementColumns(unscaled).slice(0, hasThickness ? 2 : 1)
  return table(
    ['Structure', 'Label', ...columns.map(({ heading }) => heading)],
    rows.map((row) => [swatch(row), String(row.label), ...columns.map(({ text }) => text(figuresOf(row)))]),
  )
}

function compartmentTable(rows: Measurement[]): Html | undefined {
  const parts = rows.flatMap(({ colour, compartments = [] }) =>
    compartments.map(({ name, volumeMl, meanThicknessMm, denudedAreaMm2, seen }) => [
      swatch({ name, colour }),
      volumeMl.toFixed(2),
      meanThicknessMm.toFixed(2),
      denudedAreaMm2.toFixed(0),
      (100 * seen).toFixed(0),
    ]),
  )
  const headings = [
    'Cartilage compartment',
    'Volume (ml)',
    'Mean thickness (mm)',
    'Denuded (mm²)',
    'Within the scan (%)',
  ]
  return parts.length > 0 ? table(headings, parts) : undefined
}

function lesionTable({ lesions, rows, unscaled }: Report): Html | undefined {
  if (!lesions) return undefined
  const cells = lesions.slice(0, MOST_LESIONS).map(({ label, voxels, volumeMl, diameterMm, positionLps }) => [
    swatch(rows.find((row) => row.label === label)!),
    unscaled ? String(voxels) : volumeMl.toFixed(3),
    diameterMm.toFixed(1),
    positionLps
      .slice(0, unscaled ? 2 : 3)
      .map(Math.round)
      .join(', '),
  ])
  const headings = [
    lesions.length > MOST_LESIONS ? `The ${MOST_LESIONS} largest` : 'Lesion',
    ...(unscaled
      ? ['Area (px)', 'Diameter (px)', 'Position (px)']
      : ['Volume (ml)', 'Diameter (mm)', 'Position (LPS mm)']),
  ]
  return html`<h2>Separate lesions: ${lesions.length}</h2>
    ${cells.length > 0 && table(headings, cells)}`
}

function pictures(overviews: Overview[], oriented: boolean): Html {
  const url = (overview: Overview): string =>
    `data:image/png;base64,${Buffer.from(encodePng(overview)).toString('base64')}`
  return html`<div class="pictures">
    ${overviews.map((overview) => figure(url(overview), overview.plane, oriented))}
  </div>`
}

function comparison({ rows, differences, oriented, unscaled }: Report): Html | undefined {
  const compared = rows.flatMap((row) => row.comparison ?? [])
  if (compared.length === 0) return undefined
  const columnsOf = (metrics: MetricDefinition[]): Column[] => metrics.map((metric) => columnOf(metric, unscaled))
  const tables = metricBlocks(compared).map((block) =>
    table(
      ['Structure', ...columnsOf(block.metrics).map(({ heading }) => heading)],
      block.rows.map((row) => [
        html`${swatch(row)}${row.missing && ` (not in ${row.missing})`}`,
        ...columnsOf(block.metrics).map(({ text }) => text(row)),
      ]),
    ),
  )
  return html`<h2>Comparison of this result (the test) with a reference</h2>
    ${tables}
    <section class="together">
      <h2>Where they differ most</h2>
      ${pictures(differences, oriented)} ${legend(Object.values(DIFFERENCES))}
    </section>
    <div class="small">
      ${factList(columnsOf(metricsIn(compared)).map(({ heading, definition }) => [heading, definition]))}
    </div>`
}
