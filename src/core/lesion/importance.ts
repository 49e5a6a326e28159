import { sum } from '../numbers.ts'
import { DESCRIPTOR_COUNT, descriptorNames } from './descriptors.ts'
import type { FeatureGroup } from './features.ts'
import type { ModelSummary } from './model.ts'
import type { Plan } from './plan.ts'

/** Each feature's share of the information that its pass gained, with every pass counting alike. */
export function importanceOf(plan: Plan, gains: readonly Float64Array[]): ModelSummary['training']['importance'] {
  const names = descriptorNames(plan.planar)
  const sourceName = ({ source, index }: FeatureGroup): string => {
    if (source === 'channel') return plan.channels[index].name
    return source === 'depth' ? 'depth' : `first pass (${plan.labels[index].name})`
  }
  // A picture with no pixel size has steps of 1.
  const unit = plan.planar && plan.spacingMm === 1 ? 'px' : 'mm'
  const shares = new Map<string, number>()
  plan.passes.forEach(({ groups }, pass) => {
    const total = plan.passes.length * sum(gains[pass])
    gains[pass].forEach((gain, column) => {
      const group = groups[Math.floor(column / DESCRIPTOR_COUNT)]
      const scaleMm = Number((plan.stepMm * 2 ** group.level).toPrecision(2))
      const feature = `${sourceName(group)}: ${names[column % DESCRIPTOR_COUNT]}, ${scaleMm} ${unit}`
      if (gain > 0) shares.set(feature, (shares.get(feature) ?? 0) + gain / total)
    })
  })
  return Array.from(shares, ([feature, share]) => ({ feature, share })).sort((a, b) => b.share - a.share)
}
