import { defineConfig } from 'vite'
import manifest from './package.json' with { type: 'json' }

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
      // Flat, so that every chunk finds its siblings and `resources/` by the same relative path.
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
})
