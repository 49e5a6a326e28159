import { resolve } from 'node:path'

/** Real scans, which their terms keep out of the repository. */
export const SHARED_DATA = resolve(import.meta.dirname, '../../../shared/data')
