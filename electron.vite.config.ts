import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { NONCE_PLACEHOLDER } from './src/service/page.ts'

/** Lists what was bundled, for the notices that ship with the app. */
const license = { fileName: 'licences.json' }

// The solver is built with the command line (vite.node.config.ts), and the desktop app starts that same file.
export default defineConfig({
  main: { build: { license } },
  // A sandboxed preload script cannot be an ES module.
  preload: { build: { rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react()],
    html: { cspNonce: NONCE_PLACEHOLDER },
    worker: { format: 'es' },
    build: { license, minify: true, chunkSizeWarningLimit: 5000, reportCompressedSize: false },
  },
})
