import { defineConfig } from 'vitest/config';

// Each of these files starts clusters of its own, and two at once would starve a small machine.
const withClusters = (name, groupOrder) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: 'test/buildOnce.ts',
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
    sequence: { groupOrder },
  },
});

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: [
            '{packages,plugins}/*/src/**/*.test.ts',
            '{scripts,test/lab}/**/*.test.{ts,mjs}',
          ],
          testTimeout: 30_000,
        },
      },
      withClusters('integration', 1),
      withClusters('e2e', 2),
    ],
  },
});
