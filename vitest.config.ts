import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    globalSetup: 'test/support/announce-skips.ts',
    projects: ['unit', 'integration'].map((name) => ({
      test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 180_000, hookTimeout: 180_000 },
    })),
  },
})
