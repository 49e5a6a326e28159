import { Checkbox, Table, Text, TextInput } from '@mantine/core'
import { IconSearch } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import { scanName, useIdentityHidden } from '../../shell/privacy.ts'
import { casesOfStudy } from './choices.ts'
import { SegmentationSelect, SeriesSelect, type ListedSeries } from './Selects.tsx'
import type { CaseChoices, TrainingCase } from './training-cases.ts'

interface Props {
  candidates: readonly ListedSeries[]
  names: readonly string[]
  /** By series: only those that are ticked. */
  choices: Record<string, CaseChoices>
  cases: readonly TrainingCase[]
  onChange(choices: Record<string, CaseChoices>): void
}

export function CaseTable({ candidates, names, choices, cases, onChange }: Props): ReactElement {
  const hidden = useIdentityHidden()
  const [filter, setFilter] = useState('')
  const studies = [...Map.groupBy(candidates, ({ studyId }) => studyId).values()]
  const offered = new Set(studies.flatMap((study) => casesOfStudy(names[0] ?? '', study)))
  const matches = (series: ListedSeries): boolean =>
    scanName(series, hidden).toLowerCase().includes(filter.trim().toLowerCase())
  // A ticked case is trained on, so it never leaves the list.
  const listed = candidates.filter((series) => series.id in choices || (offered.has(series) && matches(series)))
  const all = listed.length > 0 && listed.every(({ id }) => id in choices)
  const toggleAll = (): void => onChange(all ? {} : Object.fromEntries(listed.map(({ id }) => [id, choices[id] ?? {}])))
  function toggle(id: string): void {
    const { [id]: earlier, ...others } = choices
    onChange(earlier ? others : { ...choices, [id]: {} })
  }
  if (candidates.length === 0)
    return <Text size="sm">No series in the library has a segmentation to learn from. Import or draw one first.</Text>
  return (
    <>
      <TextInput
        type="search"
        leftSection={<IconSearch size={14} />}
        aria-label="Filter the cases"
        placeholder="Filter the cases by name"
        value={filter}
        onChange={(event) => setFilter(event.currentTarget.value)}
      />
      <Table.ScrollContainer minWidth="30rem" maxHeight="38vh" type="native">
        <Table stickyHeader fz="xs" verticalSpacing={4} layout="fixed">
          <Table.Thead>
            <Table.Tr>
              <Table.Th w="30%">
                <Checkbox label="All cases" checked={all} onChange={toggleAll} />
              </Table.Th>
              {['Labels', ...names, 'Search within'].map((title, column) => (
                <Table.Th key={column}>{title}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {listed.map((series) => {
              const { id } = series
              const chosen = cases.find((own) => own.series.id === id)
              const change = (changes: CaseChoices): void =>
                onChange({ ...choices, [id]: { ...choices[id], ...changes } })
              return (
                <Table.Tr key={id} h="2.5rem">
                  <Table.Td>
                    <Checkbox
                      label={`${chosen ? `${cases.indexOf(chosen) + 1}. ` : ''}${scanName(series, hidden)}`}
                      checked={id in choices}
                      onChange={() => toggle(id)}
                    />
                  </Table.Td>
                  {chosen && <Cells {...{ chosen, names, change }} channels={choices[id].channels} />}
                </Table.Tr>
              )
            })}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </>
  )
}

interface CellsProps extends Pick<CaseChoices, 'channels'> {
  chosen: TrainingCase
  names: readonly string[]
  change(changes: CaseChoices): void
}

function Cells({ chosen, names, channels, change }: CellsProps): ReactElement {
  const { series, segmentations, study, labelsId, maskId, channelIds } = chosen
  return (
    <>
      <Table.Td>
        <SegmentationSelect
          {...{ series, segmentations }}
          aria-label="Labels"
          placeholder="Choose"
          error={!labelsId}
          value={labelsId}
          onChange={(id) => change({ labelsId: id })}
        />
      </Table.Td>
      {names.map((name, index) => (
        <Table.Td key={name}>
          <SeriesSelect
            aria-label={`Channel ${name}`}
            choices={study}
            error={!channelIds[index]}
            value={channelIds[index]}
            onChange={(id) => change({ channels: { ...channels, [name]: id } })}
          />
        </Table.Td>
      ))}
      <Table.Td>
        <SegmentationSelect
          {...{ series, segmentations }}
          aria-label="Search within"
          placeholder="The whole scan"
          clearable
          value={maskId}
          onChange={(id) => change({ maskId: id ?? null })}
        />
      </Table.Td>
    </>
  )
}
