import { html } from 'hono/html'
import type { ReviewedSubject } from '../../core/cohort/outcome.ts'
import type { Measurement } from '../../core/metrics/measurements.ts'
import type { StructureTable } from '../cohort-table.ts'
import { figuresOf, measurementColumns } from '../columns.ts'
import { alerts, badge, figure, legend, page, swatch, table, type Html } from './page.ts'

type Subject = ReviewedSubject & { unscaled: boolean }

/** Its pictures are the files in each subject's folder, under `subjectsUrl`. */
export function renderContactSheet(
  title: string,
  subjects: readonly Subject[],
  overall: StructureTable | undefined,
  subjectsUrl: string,
): string {
  const count = (status: string): number => subjects.filter(({ outcome }) => outcome.status === status).length
  const badges = [
    badge(`${count('done')} of ${subjects.length} done`),
    ...(count('failed') > 0 ? [badge(`${count('failed')} failed`, true)] : []),
    badge('Not reviewed', true),
  ]
  const means =
    overall &&
    table(
      overall.headings,
      overall.rows.map((row) => [swatch(row), ...row.cells]),
    )
  const content = html`${means}
    <p class="quiet">Failed and doubtful cases come first. A case with no doubts still needs a look.</p>
    <div class="cases">
      ${subjects.map((subject) => card(subject, `${subjectsUrl}/${encodeURIComponent(subject.folder)}`))}
    </div>`
  return page(title, badges, content, 'wide')
}

function card({ id, outcome, doubts, unscaled }: Subject, url: string): Html {
  if (outcome.status !== 'done') {
    return html`<article>
      <h2>${id} ${badge(outcome.status, true)}</h2>
      ${alerts(doubts)}
    </article>`
  }
  const { side, planes, oriented, rows } = outcome
  return html`<article>
    <h2>${id} ${side && badge(side.toUpperCase())}</h2>
    <div class="pictures">${planes.map((plane) => figure(`${url}/${plane.name}.png`, plane, oriented, 'lazy'))}</div>
    ${legend(rows.map((row) => ({ colour: row.colour, name: caption(row, unscaled) })))} ${alerts(doubts)}
  </article>`
}

function caption(row: Measurement, unscaled: boolean): string {
  const { name, comparison } = row
  const [size] = measurementColumns(unscaled)
  const dice = comparison && !comparison.missing ? `, Dice ${comparison.dice?.toFixed(2)}` : ''
  return `${name} ${size.text(figuresOf(row))} ${size.unit}${dice}`
}
