import type { Grid } from '../../core/volume/volume.ts'

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`
}

/** DICOM's 20240131 as 2024-01-31, which no country reads the wrong way round. */
export function dicomDate(date: string): string {
  return date.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
}

/** An instant in local time, in the same order. */
export function dateAndTime(instant: string): string {
  return new Date(instant).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
}

export function sizeOf({ dimensions }: Grid): string {
  return dimensions.join(' × ')
}
