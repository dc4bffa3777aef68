import { defineConfig } from 'vitest/config';

const withClusters = (name, groupOrder, maxWorkers, testTimeout = 240_000) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    globalSetup: 'test/lab/buildOnce.ts',
    maxWorkers,
    testTimeout,
    hookTimeout: Math.max(testTimeout, 900_000),
    expect: { poll: { timeout: 60_000, interval: 250 } },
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
      // Each file starts clusters of its own, and more at once would starve a small machine.
      withClusters('integration', 1, 4),
      // It builds every package again, and so must not run beside tests that use one.
      withClusters('pack', 2, 1),
      withClusters('e2e', 3, 1),
      withClusters('hub', 4, 1),
      withClusters('git', 5, 1, 3_000_000),
      withClusters('fullLab', 6, 1),
      withClusters('lifecycle', 7, 1),
      withClusters('peers', 8, 1),
      withClusters('engines', 10, 1, 900_000),
      {
        test: {
          name: 'kernel',
          include: ['test/kernel/*.test.ts'],
          // An emulated processor is many times slower than the machine's own.
          testTimeout: 1_200_000,
          hookTimeout: 1_200_000,
          sequence: { groupOrder: 9 },
        },
      },
    ],
  },
});
