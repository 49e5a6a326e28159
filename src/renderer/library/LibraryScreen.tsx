import { Box, Button, Center, Flex, Group, Kbd, Select, Text, TextInput } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import { IconArrowsSort, IconFileImport, IconFolderOpen, IconSearch } from '@tabler/icons-react'
import { useMemo, useRef, type ReactElement } from 'react'
import { isActive, useJobs } from '../api/jobs.ts'
import { useAllSeries, type SeriesRow } from '../api/library.ts'
import { JobProgress } from '../controls/JobProgress.tsx'
import { Warnings } from '../controls/Warnings.tsx'
import { patientName, useIdentityHidden } from '../shell/privacy.ts'
import { useNotices } from './archives.ts'
import { EmptyLibrary } from './EmptyLibrary.tsx'
import { countOf } from './format.ts'
import { importPicked, useImport } from './importing.ts'
import styles from './library.module.css'
import { SeriesDetails } from './SeriesDetails.tsx'
import { LIST_ID, SeriesList } from './SeriesList.tsx'
import { arrange, linesOf, SORT_ORDERS, type SortOrder } from './tree.ts'
import { useLibraryView } from './view.ts'

export function LibraryScreen(): ReactElement {
  const { data: rows, error } = useAllSeries()
  const busy = useJobs(({ jobs }) => jobs.some((job) => isActive(job) && job.lane === 'files'))
  const notices = [...useNotices(), ...(error ? [error.message] : [])]
  return (
    <Flex direction="column" flex={1} miw={0}>
      <Warnings warnings={notices} />
      {rows?.length === 0 && <EmptyLibrary busy={busy} />}
      {rows && rows.length > 0 && <Browser rows={rows} />}
      <FileProgress />
    </Flex>
  )
}

function FileProgress(): ReactElement | undefined {
  const job = useJobs(({ jobs }) => jobs.find((job) => isActive(job) && job.lane === 'files'))
  const upload = useImport((state) => state.upload)
  if (!job && !upload) return undefined
  return (
    <Group px="sm" py="xs" bg="dark.6" wrap="nowrap">
      <Text size="xs" fw={600}>
        {job?.title ?? `Receiving file ${upload!.sent} of ${upload!.total}`}
      </Text>
      <Box flex={1}>
        <JobProgress job={job} />
      </Box>
    </Group>
  )
}

function Browser({ rows }: { rows: SeriesRow[] }): ReactElement {
  const { search, order, folded, selectedId } = useLibraryView()
  const hidden = useIdentityHidden()
  const searchField = useRef<HTMLInputElement>(null)
  const patients = useMemo(() => arrange(rows, order, (row) => patientName(row, hidden)), [rows, order, hidden])
  const lines = useMemo(() => linesOf(patients, search, folded), [patients, search, folded])
  const selected = (lines.find(({ key }) => key === selectedId) ?? lines.find(({ kind }) => kind === 'series'))
    ?.series[0]
  const found = search.trim() && lines.filter(({ kind }) => kind === 'series').length
  useHotkeys([
    ['/', () => searchField.current!.select(), { usePhysicalKeys: false }],
    ['mod+F', () => searchField.current!.select()],
  ])
  return (
    <Flex flex={1} mih={0}>
      <Flex direction="column" flex={1} miw={0}>
        <Group gap="xs" px="sm" py="xs" wrap="nowrap">
          <TextInput
            ref={searchField}
            type="search"
            aria-label="Search"
            placeholder="Patient, ID, date, series or note"
            w="18rem"
            leftSection={<IconSearch size={15} />}
            rightSection={!search && <Kbd size="xs">/</Kbd>}
            value={search}
            onChange={(event) => useLibraryView.setState({ search: event.currentTarget.value })}
            onKeyDown={({ key }) => ['ArrowDown', 'Enter'].includes(key) && document.getElementById(LIST_ID)?.focus()}
          />
          <Select
            aria-label="Sort by"
            w="10rem"
            leftSection={<IconArrowsSort size={15} />}
            allowDeselect={false}
            data={Object.entries(SORT_ORDERS).map(([value, label]) => ({ value, label }))}
            value={order}
            onChange={(order) => useLibraryView.setState({ order: order as SortOrder })}
          />
          <Text size="xs" c="dimmed" flex={1} truncate role="status">
            {found === '' ? `${countOf(patients.length, 'patient')}, ` : `${found} of `}
            {countOf(rows.length, 'series', 'series')}
          </Text>
          <Button variant="default" leftSection={<IconFileImport size={16} />} onClick={() => importPicked('file')}>
            Import files…
          </Button>
          <Button leftSection={<IconFolderOpen size={16} />} onClick={() => importPicked('folder')}>
            Import folder…
          </Button>
        </Group>
        {lines.length > 0 ? (
          <SeriesList lines={lines} selectedId={selected?.id} />
        ) : (
          <Center flex={1} c="dimmed">
            No series matches this search.
          </Center>
        )}
      </Flex>
      <section className={styles.details} aria-label="Selected series">
        {selected && <SeriesDetails key={selected.id} series={selected} />}
      </section>
    </Flex>
  )
}
