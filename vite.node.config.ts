import { defineConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }

/** A module costs more to find than to read, so what most jobs use is kept together, with all that it imports. */
const SHARED_CHUNKS = [
  // Threads load this one alone.
  { name: 'engine', test: /src.core.(compute|kernels|filters|em|forest)\b/ },
  {
    name: 'files',
    test: /src.(core.volume|formats.(read|model-file|atomic|picture|nifti.write)|native-worker.segmentation)\b/,
  },
]

// Everything but `dependencies` (native code and codecs) is bundled, which keeps a command's start-up short.
export default defineConfig({
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: true,
    target: 'node24',
    outDir: 'out/node',
    license: { fileName: 'licences.json' },
    rolldownOptions: {
      input: {
        cli: 'src/cli/main.ts',
        solver: 'src/native-worker/solver.ts',
        thread: 'src/native-worker/thread.ts',
      },
      output: {
        // It starts sooner: importing one of Node's own modules loads all that its lazy exports lead to.
        format: 'cjs',
        strict: true,
        entryFileNames: '[name].cjs',
        // Flat, so that every chunk finds its siblings and `resources/` by the same relative path.
        chunkFileNames: '[name]-[hash].cjs',
        codeSplitting: { groups: SHARED_CHUNKS },
      },
    },
  },
})
