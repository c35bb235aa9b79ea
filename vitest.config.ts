import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Those need the registry and some minutes: `npm run test:install`.
    exclude: ['test/install/**'],
    globalSetup: 'test/support/globalSetup.ts',
    // Tests start real servers, browsers and commands; these limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
    maxWorkers: 2,
  },
});
