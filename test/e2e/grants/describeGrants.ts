import { afterAll, beforeAll, describe } from 'vitest';
import { openTeams } from './openTeams';

/** Runs tests on the teams of `openTeams`, and then ends the export `echo`. */
export const describeGrants = (title, shared, tests) =>
  describe(title, () => {
    beforeAll(async () => {
      await shared.mesh.changeSet({ network: 'exports-only', exports: 'approval' });
      shared.teams = await openTeams(shared);
    });
    afterAll(() => shared.teams?.close());
    tests();
  });
