import { neutralLabel, type Label } from '../volume/labels.ts'

/** The label numbers that mean one structure on each side. Several are merged; none means that it is missing. */
export interface LabelPair {
  reference: number[]
  test: number[]
}

/** What a label is called, for matching; nothing if it has only a number. */
export function meaningOf({ value, name }: Label): string | undefined {
  return name === neutralLabel(value).name ? undefined : name.trim().toLowerCase()
}

/** Pairs labels of one name, then of one number, then 1 with the 255 of a black-and-white mask. */
export function pairLabels(reference: readonly Label[], test: readonly Label[]): LabelPair[] {
  const sameName = (a: Label, b: Label): boolean => meaningOf(a) !== undefined && meaningOf(a) === meaningOf(b)
  const rules: ((a: Label, b: Label) => boolean)[] = [
    (a, b) => sameName(a, b) && a.value === b.value,
    sameName,
    (a, b) => a.value === b.value,
    (a, b) => reference.length === 1 && test.length === 1 && (a.value === 255 || b.value === 255),
  ]
  const unpaired = new Set(test)
  const partners = new Map<Label, Label>()
  for (const matches of rules) {
    for (const label of reference) {
      const partner = partners.has(label) ? undefined : unpaired.values().find((other) => matches(label, other))
      if (!partner) continue
      partners.set(label, partner)
      unpaired.delete(partner)
    }
  }
  return [
    ...reference.map((label) => ({
      reference: [label.value],
      test: partners.has(label) ? [partners.get(label)!.value] : [],
    })),
    ...Array.from(unpaired, ({ value }) => ({ reference: [], test: [value] })),
  ]
}
