// Grey, sequential, Huffman-coded JPEG of 12 bits (ITU-T T.81, annex F). libjpeg's WebAssembly build has only 8 bits,
// and the JavaScript decoders that take 12 shift every value.
import { InputError } from '../../core/errors.ts'
import { clamp } from '../../core/numbers.ts'
import { segmentsOf, type JpegHeader } from './header.ts'

/** From a code, with a one put before it to fix its length, to its symbol. */
type HuffmanTable = Map<number, number>

/** The offsets in a block in the order of its coefficients: along the diagonals, to and fro. */
const ZIGZAG = Array.from({ length: 64 }, (_, offset) => offset).sort((a, b) => {
  const [first, second] = [a, b].map((offset) => (offset >> 3) + (offset & 7))
  return first - second || (first % 2 ? a - b : b - a)
})
/** At 8 x + u: C(u) cos((2 x + 1) u pi / 16) / 2. */
const COSINES = Float64Array.from(
  { length: 64 },
  (_, at) => (at & 7 ? Math.cos(((2 * (at >> 3) + 1) * (at & 7) * Math.PI) / 16) : Math.SQRT1_2) / 2,
)

const damaged = (): InputError => new InputError('its 12-bit JPEG pixels are damaged, or are progressive or in colour')

export function decodeTwelveBit(bytes: Buffer, { columns, rows, channels }: JpegHeader): Uint16Array {
  const { quantisers, dc, ac, restartInterval, start } = readTables(bytes)
  // A block takes at least two bits.
  if (channels !== 1 || !quantisers || !dc || !ac || columns * rows > 256 * bytes.length) throw damaged()
  const bits = new BitReader(bytes, start)
  const pixels = new Uint16Array(columns * rows)
  const [block, turned] = [new Float64Array(64), new Float64Array(64)]
  for (let top = 0, count = 0, mean = 0; top < rows; top += 8) {
    for (let left = 0; left < columns; left += 8, count++) {
      if (count > 0 && count % restartInterval === 0) {
        bits.restart()
        mean = 0
      }
      mean += bits.signed(bits.symbol(dc))
      block.fill(0)[0] = mean * quantisers[0]
      for (let k = 1; k < 64; k++) {
        const symbol = bits.symbol(ac)
        if (symbol === 0) break
        k += symbol >> 4
        block[ZIGZAG[k]] = bits.signed(symbol & 15) * quantisers[k]
      }
      transformRows(block, turned)
      transformRows(turned, block)
      for (let y = 0; y < Math.min(8, rows - top); y++) {
        for (let x = 0; x < Math.min(8, columns - left); x++) {
          pixels[(top + y) * columns + left + x] = clamp(Math.round(block[8 * y + x]) + 2048, 0, 4095)
        }
      }
    }
  }
  return pixels
}

/** The inverse cosine transform of each row, written as a column. */
function transformRows(from: Float64Array, to: Float64Array): void {
  for (let row = 0; row < 8; row++) {
    for (let x = 0; x < 8; x++) {
      let sum = 0
      for (let u = 0; u < 8; u++) sum += from[8 * row + u] * COSINES[8 * x + u]
      to[8 * x + row] = sum
    }
  }
}

function readTables(bytes: Buffer) {
  const quantisers: number[][] = []
  const huffman: HuffmanTable[] = []
  let [chosen, restartInterval] = [-1, 0]
  for (const { marker, content, end } of segmentsOf(bytes)) {
    for (let at = 0; marker === 0xdb && at < content.length; at += 1 + 64 * (1 + (content[at] >> 4))) {
      const size = 1 + (content[at] >> 4)
      quantisers[content[at] & 15] = ZIGZAG.map((_, k) => content.readUIntBE(at + 1 + size * k, size))
    }
    for (let at = 0; marker === 0xc4 && at < content.length;) {
      const table: HuffmanTable = (huffman[content[at]] = new Map())
      const counts = content.subarray(at + 1, (at += 17))
      for (let length = 0, code = 2; length < 16; length++, code *= 2) {
        for (let left = counts[length]; left > 0; left--) table.set(code++, content[at++])
      }
    }
    if (marker === 0xc0 || marker === 0xc1) chosen = content[8]
    if (marker === 0xdd) restartInterval = content.readUInt16BE(0)
    if (marker === 0xda) {
      const [dc, ac] = [huffman[content[2] >> 4], huffman[16 + (content[2] & 15)]]
      return { quantisers: quantisers[chosen], dc, ac, restartInterval, start: end }
    }
  }
  throw damaged()
}

class BitReader {
  readonly #bytes: Buffer
  #at: number
  #byte = 0
  #left = 0

  constructor(bytes: Buffer, start: number) {
    this.#bytes = bytes
    this.#at = start
  }

  #bit(): number {
    if (this.#left === 0) {
      this.#byte = this.#bytes[this.#at++]
      this.#left = 8
      // In the data, 0xff is followed by a zero. Anything else there is a marker that came too early.
      if (this.#byte === undefined || (this.#byte === 0xff && this.#bytes[this.#at++] !== 0)) throw damaged()
    }
    return (this.#byte >> --this.#left) & 1
  }

  symbol(table: HuffmanTable): number {
    for (let code = 2 + this.#bit(); code < 2 ** 17; code = 2 * code + this.#bit()) {
      const symbol = table.get(code)
      if (symbol !== undefined) return symbol
    }
    throw damaged()
  }

  /** A coefficient of `length` bits, which is negative if the first of them is zero. */
  signed(length: number): number {
    let value = 0
    for (let left = length; left > 0; left--) value = 2 * value + this.#bit()
    return value < 2 ** (length - 1) ? value + 1 - 2 ** length : value
  }

  restart(): void {
    this.#left = 0
    while (this.#bytes[this.#at] === 0xff) this.#at++
    if (this.#bytes[this.#at++] >> 3 !== 0xd0 >> 3) throw damaged()
  }
}
