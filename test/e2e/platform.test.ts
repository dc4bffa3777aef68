import { afterAll, beforeAll, describe } from 'vitest';
import { openBrowser } from './demo/openBrowser';
import { openDemo } from './demo/openDemo';
import { testClusters } from './suites/testClusters';
import { testDiscovery } from './suites/testDiscovery';
import { testExportJourney } from './suites/testExportJourney';
import { testGovernance } from './suites/testGovernance';

// A lab with its portal takes minutes to start, so the suites share one. Each also runs alone, with -t.
const shared = {};

beforeAll(async () => {
  shared.demo = await openDemo({ beforePortal: lab => lab.cluster('edge').blockHost() });
  shared.browser = await openBrowser(shared.demo.portal.url);
});
afterAll(async () => {
  await shared.browser?.close();
  await shared.demo?.close();
});

describe('governance', () => testGovernance(shared));
describe('the export journey', () => testExportJourney(shared));
describe('discovery', () => testDiscovery(shared));
describe('clusters', () => testClusters(shared));
