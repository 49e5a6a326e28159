import { InputError } from '../../core/errors.ts'

/** DICOM PS3.5 annex G: a PackBits segment for each byte of each channel, the most significant byte first. */
export function decodeRle(encoded: Buffer, pixels: number, channels: number, sampleBytes: number): Uint8Array {
  const segments = channels * sampleBytes
  const damaged = new InputError('its run-length encoded pixels are damaged')
  // Two bytes give at most 128.
  if (encoded.readUInt32LE(0) !== segments || pixels * segments > 64 * encoded.length) throw damaged
  const bytes = new Uint8Array(pixels * segments)
  for (let segment = 0; segment < segments; segment++) {
    let from = encoded.readUInt32LE(4 + 4 * segment)
    const end = segment + 1 < segments ? encoded.readUInt32LE(8 + 4 * segment) : encoded.length
    let to = segment + sampleBytes - 1 - 2 * (segment % sampleBytes)
    while (to < bytes.length && from < Math.min(end, encoded.length)) {
      const control = encoded[from++]
      if (control < 128) {
        for (let left = control + 1; left > 0; left--, to += segments) bytes[to] = encoded[from++]
      } else if (control > 128) {
        const value = encoded[from++]
        for (let left = 257 - control; left > 0; left--, to += segments) bytes[to] = value
      }
    }
    if (to < bytes.length || from > end) throw damaged
  }
  return bytes
}
