import { afterAll, beforeAll, describe } from 'vitest';
import { openBrowser } from './demo/openBrowser';
import { openDemo } from './demo/openDemo';
import { describeGrants } from './grants/describeGrants';
import { testAccessJourney } from './grants/testAccessJourney';
import { testOutages } from './grants/testOutages';
import { testProjects, testVxlanCable } from './grants/testProjects';
import { openMesh } from './mesh/openMesh';
import { testAssistant } from './suites/testAssistant';
import { testCables } from './suites/testCables';
import { testClusters } from './suites/testClusters';
import { testConnectivity } from './suites/testConnectivity';
import { testDiscovery } from './suites/testDiscovery';
import { testExportJourney } from './suites/testExportJourney';
import { testExportsOnly } from './suites/testExportsOnly';
import { testFailover } from './suites/testFailover';
import { testGather } from './suites/testGather';
import { testGovernance } from './suites/testGovernance';
import { testGuides } from './suites/testGuides';
import { testKubectl } from './suites/testKubectl';
import { testPageStates } from './suites/testPageStates';
import { testPortal } from './suites/testPortal';
import { testReach } from './suites/testReach';
import { testSelfService } from './suites/testSelfService';
import { testSetModes } from './suites/testSetModes';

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

describe('the portal', () => testPortal(shared));
describe('states of pages', () => testPageStates(shared));
describe('self-service', () => testSelfService(shared));
describe('kubectl through the hub', () => testKubectl(shared));
describe('governance', () => testGovernance(shared));
describe('the export journey', () => testExportJourney(shared));
describe('an assistant', () => testAssistant(shared));
describe('the guides', () => testGuides(shared));
describe('discovery', () => testDiscovery(shared));
describe('clusters', () => testClusters(shared));
describe('the mesh', () => {
  beforeAll(async () => {
    shared.mesh = await openMesh(shared.demo);
  });
  describe('connectivity', () => testConnectivity(shared));
  describe('reach on WireGuard', () => testReach(shared, 'wireguard'));
  describe('gather', () => testGather(shared));
  describe('failover', () => testFailover(shared));
  describe('cables', () => testCables(shared));
  // From here on, the cable is IPsec.
  describe('reach on IPsec', () => testReach(shared, 'ipsec'));
  describe('exports-only', () => testExportsOnly(shared));
  describeGrants('grants between teams', shared, () => {
    testProjects(shared);
    testOutages(shared);
    describe('in the portal', () => testAccessJourney(shared));
    testVxlanCable(shared);
  });
  // It ends by replacing the cluster set, so it comes last.
  describe('modes', () => testSetModes(shared));
});
