// The E-step on a lattice (see em/expectation.ts for the tables). Scores are logarithms to base 2.
import { CHUNK_GROUPS, STRIP, addScaled, addTo, addToCells, dotProduct, fillStrip, multiply } from './include/chunk.as'
import { addProduct, exp2Lanes, log2Lanes, sumOfLanes } from './include/lanes.as'
import { Doubles, Floats, Ints, Shorts, floatAt, intAt, splatAt } from './include/memory.as'

const OBJECTIVE = 0
const CHANGE = 1
const LOG_POSTERIOR = 2
const MOMENTS = 3

/** n_i = sum_j w_ij W_j, for the groups from `first` on. */
function sumNeighbours(
  target: usize,
  plane: Floats,
  first: i32,
  bytes: usize,
  neighbours: Ints,
  stepCount: i32,
  weights: Floats,
): void {
  const own = plane + (first as usize) * 16
  const links = neighbours + ((first * stepCount) as usize) * 4
  const alongRow = splatAt(weights, 1)
  const alongColumn = splatAt(weights, 2)
  const acrossSlices = splatAt(weights, 6)
  for (let at: usize = 0, link = links; at < bytes; at += 16, link += stepCount * 4) {
    let sum = f32x4.mul(alongRow, f32x4.add(v128.load(own + at - 4), v128.load(own + at + 4)))
    sum = addProduct(
      sum,
      alongColumn,
      f32x4.add(v128.load(plane + load<usize>(link) * 16), v128.load(plane + load<usize>(link, 4) * 16)),
    )
    sum = addProduct(
      sum,
      acrossSlices,
      f32x4.add(v128.load(plane + load<usize>(link, 8) * 16), v128.load(plane + load<usize>(link, 12) * 16)),
    )
    v128.store(target + at, sum)
  }
  if (stepCount === 4) return
  for (let step = 0; step < stepCount; step++) {
    const straight = step < 4 ? f32x4.splat(0) : splatAt(weights, 2 * step + 2)
    const beside = splatAt(weights, 2 * step + 3)
    for (let at: usize = 0, link = links + step * 4; at < bytes; at += 16, link += stepCount * 4) {
      const other = plane + load<usize>(link) * 16
      const sum = addProduct(v128.load(target + at), straight, v128.load(other))
      v128.store(target + at, addProduct(sum, beside, f32x4.add(v128.load(other - 4), v128.load(other + 4))))
    }
  }
}

/**
 * One channel's strip of intensities, held within `range`. Clears `seen` where the voxel is not a number, and `fitted`
 * also where it is zero or out of range: an outlier gets a label, but has no say in the classes or the bias.
 */
function readChannel(target: usize, source: usize, range: Floats, seen: usize, fitted: usize, bytes: usize): void {
  const low = splatAt(range, 0)
  const high = splatAt(range, 1)
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = v128.load(source + at)
    const held = f32x4.pmin(high, f32x4.pmax(low, value))
    v128.store(target + at, held)
    v128.store(seen + at, v128.and(v128.load(seen + at), f32x4.eq(value, value)))
    v128.store(
      fitted + at,
      v128.and(v128.load(fitted + at), v128.and(f32x4.eq(held, value), f32x4.ne(value, f32x4.splat(0)))),
    )
  }
}

/** score = ln weight + t field_a + (1 - t) field_b + coefficients . features, and peak = max(peak, score) */
function scoreComponent(
  score: usize,
  peak: usize,
  component: Floats,
  fields: usize,
  features: usize,
  featureCount: i32,
  bytes: usize,
): void {
  // The last loop covers the three features of one channel.
  if (featureCount > 3) fillStrip(score, 0, bytes)
  for (let f = 3; f < featureCount; f++) addScaled(score, floatAt(component, 4 + f), features + f * STRIP, bytes)
  const fieldA = fields + (floatAt(component, 0) as usize) * STRIP
  const fieldB = fields + (floatAt(component, 1) as usize) * STRIP
  const shareA = splatAt(component, 2)
  const shareB = f32x4.sub(f32x4.splat(1), shareA)
  const logWeight = splatAt(component, 3)
  const constant = splatAt(component, 4)
  const linear = splatAt(component, 5)
  const quadratic = splatAt(component, 6)
  for (let at: usize = 0; at < bytes; at += 16) {
    const prior = addProduct(addProduct(logWeight, shareA, v128.load(fieldA + at)), shareB, v128.load(fieldB + at))
    const likelihood = addProduct(
      f32x4.mul(constant, v128.load(features + at)),
      linear,
      v128.load(features + at, STRIP),
    )
    let sum = f32x4.add(prior, addProduct(likelihood, quadratic, v128.load(features + at, 2 * STRIP)))
    if (featureCount > 3) sum = f32x4.add(sum, v128.load(score + at))
    v128.store(score + at, sum)
    v128.store(peak + at, f32x4.pmax(v128.load(peak + at), sum))
  }
}

/** score = 2^(score - peak), which for a pure class also starts its share. */
function exponentiateClass(score: usize, peak: usize, share: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const power = exp2Lanes(f32x4.sub(v128.load(score + at), v128.load(peak + at)))
    v128.store(score + at, power)
    v128.store(share + at, power)
  }
}

/** Divides 2^(score - peak) between the shares of a mixture's two classes. */
function shareOutMixture(score: usize, peak: usize, component: Floats, shares: usize, bytes: usize): void {
  const a = shares + (floatAt(component, 0) as usize) * STRIP
  const b = shares + (floatAt(component, 1) as usize) * STRIP
  const ratio = splatAt(component, 2)
  for (let at: usize = 0; at < bytes; at += 16) {
    const power = exp2Lanes(f32x4.sub(v128.load(score + at), v128.load(peak + at)))
    const part = f32x4.mul(power, ratio)
    v128.store(a + at, f32x4.add(v128.load(a + at), part))
    v128.store(b + at, f32x4.add(v128.load(b + at), f32x4.sub(power, part)))
  }
}

/** Turns the classes' strips into 1 for the largest, the first of equals, and 0 for the others. */
function harden(shares: usize, classCount: i32, inside: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    let largest = f32x4.splat(0)
    for (let k = 0; k < classCount; k++) largest = f32x4.pmax(largest, v128.load(shares + k * STRIP + at))
    let unclaimed = v128.load(inside + at)
    for (let k = 0; k < classCount; k++) {
      const wins = f32x4.eq(v128.load(shares + k * STRIP + at), largest)
      v128.store(shares + k * STRIP + at, v128.and(unclaimed, wins))
      unclaimed = v128.andnot(unclaimed, wins)
    }
  }
}

/** Writes a class's new values, on the voxels with i + j + k = colour (mod 2) or, for -1, on all. Returns the change. */
function commit(
  target: usize,
  before: usize,
  share: usize,
  places: Shorts,
  slice: i32,
  colour: i32,
  bytes: usize,
): f64 {
  let change = f32x4.splat(0)
  for (let at: usize = 0; at < bytes; at += 16) {
    const old = v128.load(before + at)
    let value = v128.load(share + at)
    if (colour >= 0) {
      const odd = (load<u16>(places + at / 4, 2) + slice + colour) & 1
      value = v128.bitselect(value, old, odd ? i32x4(-1, 0, -1, 0) : i32x4(0, -1, 0, -1))
    }
    change = f32x4.add(change, f32x4.abs(f32x4.sub(value, old)))
    v128.store(target + at, value)
  }
  return sumOfLanes(change)
}

/** Updates the slices of slab 2 `block` + `phase` from `state` into `next`, which may be the same planes. */
export function sweep(
  block: i32,
  phase: i32,
  slabSlices: i32,
  sliceCount: i32,
  colour: i32,
  hard: i32,
  wantSums: i32,
  sliceStarts: Ints,
  places: Shorts,
  inside: Floats,
  planeLength: i32,
  neighbours: Ints,
  stepCount: i32,
  neighbourWeights: Floats,
  state: Floats,
  next: Floats,
  classCount: i32,
  interaction: Floats,
  logPrior: Floats,
  hasPrior: i32,
  channels: Floats,
  channelCount: i32,
  ranges: Floats,
  featureCount: i32,
  components: Floats,
  componentCount: i32,
  sums: Doubles,
  biasTerms: Floats,
  cells: Floats,
  cellsPerSlice: i32,
  columnCells: Ints,
  rowCells: Ints,
  work: Floats,
  stripCount: i32,
): void {
  const plane = (planeLength as usize) * 4
  const componentBytes = (4 + featureCount) * 4
  const peak = work + block * stripCount * STRIP
  const total = peak + STRIP
  const fitted = total + STRIP
  const shares = fitted + STRIP
  const fields = shares + classCount * STRIP
  const features = fields + classCount * STRIP
  const scores = features + featureCount * STRIP
  const sumCount = MOMENTS + classCount * featureCount
  const cellBytes = ((channelCount * cellsPerSlice) as usize) * 8
  let slice = (2 * block + phase) * slabSlices
  const endSlice = min(sliceCount, slice + slabSlices)
  sums += slice * sumCount * 8
  cells += (slice as usize) * cellBytes
  memory.fill(cells, 0, ((endSlice - slice) as usize) * cellBytes)

  for (let first = intAt(sliceStarts, slice), end = first; first < intAt(sliceStarts, endSlice); first = end) {
    // A chunk ends with its slice.
    for (; first === intAt(sliceStarts, slice + 1); slice++) cells += cellBytes
    end = min(first + CHUNK_GROUPS, intAt(sliceStarts, slice + 1))
    const bytes = ((end - first) as usize) * 16
    const start = (first as usize) * 16
    const here = places + first * 4

    // field_k = ln prior_k + sum_l J_kl n_l
    for (let k = 0; k < classCount; k++) {
      if (hasPrior) memory.copy(fields + k * STRIP, logPrior + k * plane + start, bytes)
      else fillStrip(fields + k * STRIP, 0, bytes)
    }
    for (let l = 0; l < classCount; l++) {
      sumNeighbours(total, state + l * plane, first, bytes, neighbours, stepCount, neighbourWeights)
      for (let k = 0; k < classCount; k++) {
        const coupling = floatAt(interaction, k * classCount + l)
        if (coupling === 0) continue
        addScaled(fields + k * STRIP, coupling, total, bytes)
        // The scores below count each pair of neighbours twice.
        if (hard) addTo(sums, LOG_POSTERIOR, -0.5 * coupling * dotProduct(state + k * plane + start, total, bytes))
      }
    }

    // features = 1, x_a, x_a x_b (b <= a), or all 0 where a channel is missing
    memory.copy(features, inside + start, bytes)
    memory.copy(fitted, inside + start, bytes)
    for (let a = 0; a < channelCount; a++) {
      readChannel(features + (1 + a) * STRIP, channels + a * plane + start, ranges + a * 8, features, fitted, bytes)
    }
    for (let a = 0, f = 1 + channelCount; a < channelCount; a++) {
      const x = features + (1 + a) * STRIP
      multiply(x, x, features, bytes)
      for (let b = 0; b <= a; b++) multiply(features + f++ * STRIP, x, features + (1 + b) * STRIP, bytes)
    }

    fillStrip(peak, -Infinity, bytes)
    for (let c = 0; c < componentCount; c++) {
      scoreComponent(scores + c * STRIP, peak, components + c * componentBytes, fields, features, featureCount, bytes)
      if (hard && c < classCount)
        addTo(sums, LOG_POSTERIOR, dotProduct(state + c * plane + start, scores + c * STRIP, bytes))
    }
    // W_k ~ sum_c 2^score_c share_ck. The first components are the pure classes.
    for (let k = 0; k < classCount; k++) exponentiateClass(scores + k * STRIP, peak, shares + k * STRIP, bytes)
    for (let c = classCount; c < componentCount; c++)
      shareOutMixture(scores + c * STRIP, peak, components + c * componentBytes, shares, bytes)

    // From here on, a score times `total` is a posterior, and times `fitted` that voxel's weight in the M-step.
    let objective = f32x4.splat(0)
    for (let at: usize = 0; at < bytes; at += 16) {
      let sum = v128.load(shares + at)
      for (let k = 1; k < classCount; k++) sum = f32x4.add(sum, v128.load(shares + k * STRIP + at))
      objective = addProduct(objective, v128.load(inside + start + at), f32x4.add(v128.load(peak + at), log2Lanes(sum)))
      const scale = f32x4.div(v128.load(inside + start + at), sum)
      v128.store(total + at, scale)
      v128.store(fitted + at, f32x4.mul(scale, v128.load(fitted + at)))
    }
    addTo(sums, OBJECTIVE, sumOfLanes(objective))

    if (hard) harden(shares, classCount, inside + start, bytes)
    for (let k = 0; k < classCount; k++) {
      const share = shares + k * STRIP
      if (!hard) multiply(share, share, total, bytes)
      addTo(
        sums,
        CHANGE,
        commit(next + k * plane + start, state + k * plane + start, share, here, slice, colour, bytes),
      )
    }

    if (!wantSums) continue
    for (let k = 0; k < classCount; k++) {
      const weight = scores + k * STRIP
      multiply(weight, weight, fitted, bytes)
      for (let f = 0; f < featureCount; f++)
        addTo(sums, MOMENTS + k * featureCount + f, dotProduct(weight, features + f * STRIP, bytes))
    }

    // Per channel and class, the terms are those of P, then of R as a linear function of 1 and the intensities.
    for (let a = 0, term = 0; cellsPerSlice > 0 && a < channelCount; a++) {
      const residual = peak
      const precision = total
      fillStrip(residual, 0, bytes)
      fillStrip(precision, 0, bytes)
      for (let k = 0; k < classCount; k++) {
        const weight = scores + k * STRIP
        addScaled(precision, floatAt(biasTerms, term++), weight, bytes)
        addScaled(residual, floatAt(biasTerms, term++), weight, bytes)
        for (let b = 0; b < channelCount; b++) {
          multiply(fitted, weight, features + (1 + b) * STRIP, bytes)
          addScaled(residual, floatAt(biasTerms, term++), fitted, bytes)
        }
      }
      addToCells(cells + a * cellsPerSlice * 8, residual, precision, here, columnCells, rowCells, bytes)
    }
  }
}
