import { defineConfig } from '@playwright/test'

// One suite, against a page: in Chromium on `lamina serve`, and in the desktop app where its binary is installed.
export default defineConfig({
  testDir: 'test/e2e',
  testMatch: '**/*.spec.ts',
  globalSetup: './test/support/announce-skips.ts',
  timeout: 180_000,
  expect: { timeout: 30_000 },
  // Software WebGL and the solver take every core.
  workers: 1,
  reporter: 'list',
  use: { actionTimeout: 30_000 },
  projects: [{ name: 'browser', testIgnore: '**/window.spec.ts' }, { name: 'desktop' }],
})
