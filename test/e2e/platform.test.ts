import { afterAll, beforeAll, describe } from 'vitest';
import { openBrowser } from './demo/openBrowser';
import { openDemo } from './demo/openDemo';
import { openMesh } from './mesh/openMesh';
import { testClusters } from './suites/testClusters';
import { testConnectivity } from './suites/testConnectivity';
import { testExportsOnly } from './suites/testExportsOnly';
import { testFailover } from './suites/testFailover';
import { testGather } from './suites/testGather';
import { testPortal } from './suites/testPortal';
import { testSetModes } from './suites/testSetModes';
import { testDiscovery } from './suites/testDiscovery';
import { testExportJourney } from './suites/testExportJourney';
import { testGovernance } from './suites/testGovernance';

// A lab with its portal takes minutes to start, so the suites share one. Each also runs alone, with -t.
const shared = {};
const runsAll = Boolean(process.env.ATOLL_ALL_TESTS);

beforeAll(async () => {
  shared.demo = await openDemo({ beforePortal: lab => lab.cluster('edge').blockHost() });
  shared.browser = await openBrowser(shared.demo.portal.url);
});
afterAll(async () => {
  await shared.browser?.close();
  await shared.demo?.close();
});

describe('the portal', () => testPortal(shared));
if (runsAll) describe('governance', () => testGovernance(shared));
describe('the export journey', () => testExportJourney(shared));
if (runsAll) describe('discovery', () => testDiscovery(shared));
if (runsAll) describe('clusters', () => testClusters(shared));
describe('the mesh', () => {
  beforeAll(async () => {
    shared.mesh = await openMesh(shared.demo);
  });
  describe('connectivity', () => testConnectivity(shared));
  describe('gather', () => testGather(shared));
  if (runsAll) describe('failover', () => testFailover(shared));
  describe('exports-only', () => testExportsOnly(shared));
  // It ends by replacing the cluster set, so it comes last.
  if (runsAll) describe('modes', () => testSetModes(shared));
});
