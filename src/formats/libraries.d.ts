// Types for the libraries that ship none.

type WasmCodec = Record<
  string,
  new () => {
    getEncodedBuffer(length: number): Uint8Array
    decode(): void
    getDecodedBuffer(): Uint8Array
    getInterleaveMode?(): number
    delete(): void
  }
>

declare module '@cornerstonejs/codec-*' {
  export default function start(options: { print(): void; printErr(): void }): Promise<WasmCodec>
}

declare module 'jpeg-lossless-decoder-js' {
  export class Decoder {
    decode(buffer: ArrayBuffer, offset: number, length: number): Uint8Array | Uint16Array
  }
}

declare module 'dicom-character-set' {
  export function convertBytes(characterSet: string, bytes: Uint8Array, options: { vr: string }): string
}

declare module 'jsfive' {
  export class File {
    constructor(buffer: ArrayBuffer, name: string)
    keys: string[]
    get(name: string): unknown
  }
  export class Dataset {
    shape: number[]
    dtype: unknown
    attrs: { MATLAB_class?: string }
    value: (number | bigint)[]
  }
}
