import { html } from 'hono/html'
import type { Lesion } from '../../core/lesion/lesions.ts'
import { formatFigure, metricBlocks, metricHeading, metricsIn } from '../../core/metrics/definitions.ts'
import type { Measurement } from '../../core/metrics/measurements.ts'
import { DIFFERENCES } from '../../core/pictures/difference.ts'
import type { Overview } from '../../core/pictures/overview.ts'
import type { LabelInfo } from '../../core/volume/labels.ts'
import { alerts, badge, encodePng, figure, legend, page, swatch, type Html } from './page.ts'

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
  warnings: string[]
}

const MOST_LESIONS = 30

export function renderReport(report: Report): string {
  const { title, side, reviewed, rows, warnings } = report
  const badges = [
    ...(side ? [badge(side.toUpperCase())] : []),
    badge(reviewed ? 'Reviewed' : 'Not reviewed', !reviewed),
  ]
  return page(
    title,
    badges,
    html`${factList(report.scan)} ${warnings.length > 0 && html`<h2>Warnings</h2>`} ${alerts(warnings)}
      <h2>Measurements</h2>
      ${measurementTable(rows.filter(({ comparison }) => comparison?.pair.test.length !== 0))} ${compartmentTable(rows)}
      ${lesionTable(report)}
      <h2>Pictures</h2>
      ${pictures(report.pictures, report.oriented)} ${comparison(report)}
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

function table(headings: string[], rows: (string | Html)[][]): Html {
  return html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`
}

function measurementTable(rows: Measurement[]): Html {
  const columns = rows.some(({ thicknessMm }) => thicknessMm !== undefined) ? 4 : 3
  return table(
    ['Structure', 'Label', 'Volume (ml)', 'Mean thickness (mm)'].slice(0, columns),
    rows.map((row) =>
      [swatch(row), String(row.label), row.volumeMl.toFixed(2), row.thicknessMm?.toFixed(2) ?? ''].slice(0, columns),
    ),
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

function lesionTable({ lesions, rows }: Report): Html | undefined {
  if (!lesions) return undefined
  const cells = lesions
    .slice(0, MOST_LESIONS)
    .map(({ label, volumeMl, diameterMm, positionLps }) => [
      swatch(rows.find((row) => row.label === label)!),
      volumeMl.toFixed(3),
      diameterMm.toFixed(1),
      positionLps.map((mm) => Math.round(mm)).join(', '),
    ])
  const headings = [
    lesions.length > MOST_LESIONS ? `The ${MOST_LESIONS} largest` : 'Lesion',
    'Volume (ml)',
    'Diameter (mm)',
    'Position (LPS mm)',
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

function comparison({ rows, differences, oriented }: Report): Html | undefined {
  const compared = rows.flatMap((row) => row.comparison ?? [])
  if (compared.length === 0) return undefined
  const tables = metricBlocks(compared).map((block) =>
    table(
      ['Structure', ...block.metrics.map(metricHeading)],
      block.rows.map((row) => [
        html`${swatch(row)}${row.missing && ` (not in ${row.missing})`}`,
        ...block.metrics.map((metric) => formatFigure(row, metric)),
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
      ${factList(metricsIn(compared).map((metric) => [metricHeading(metric), metric.definition]))}
    </div>`
}
