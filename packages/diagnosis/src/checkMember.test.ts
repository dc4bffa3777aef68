import { expect, test } from 'vitest';
import { checkAgents, checkDnsWiring, checkTunnels } from './checkMember';

const pod = component => ({
  metadata: { name: component, labels: { 'app.kubernetes.io/component': component } },
  status: { conditions: [{ type: 'Ready', status: 'True' }] },
});
const member = (annotations = {}) => ({
  nodes: [{ metadata: { name: 'a', labels: { 'atoll.dev/gateway': 'true' }, annotations } }],
  pods: ['discovery', 'dns', 'gateway', 'route-agent'].map(pod),
  hasGateways: true,
  state: { unreachable: [], gateways: [{ node: 'a', term: 1 }] },
});
const brokerWhere = eastSeesWest => ({
  members: [{ cluster: 'east' }, { cluster: 'west' }],
  gateways: [
    { cluster: 'east', node: 'b', term: 1, connectedTo: [] },
    { cluster: 'west', node: 'a', term: 1, connectedTo: ['east'] },
  ],
  reports: [{ cluster: 'west', dns: { wiring: 'corefile' } }],
  tunnels: [
    {
      cluster: 'east',
      node: 'b',
      refused: [],
      connections: [{ cluster: 'west', state: eastSeesWest }],
    },
    {
      cluster: 'west',
      node: 'a',
      refused: [],
      connections: [{ cluster: 'east', state: 'Connected' }],
    },
  ],
});

test.each([
  [{}, 'gateway', 'passed', '1 ready'],
  [{ 'atoll.dev/public-address': '999.1.1.1' }, 'gateway', 'failed', 'of a is "999.1.1.1"'],
  [{ 'atoll.dev/paused-until': '2999-01-01T00:00:00Z' }, 'route-agent', 'warning', 'repaired on a'],
])('a node with %j: its %s has %s', (annotations, component, status, message) => {
  expect(checkAgents('west', member(annotations), component)).toMatchObject({
    status,
    message: expect.stringContaining(message),
  });
});

test("a member's last report is doubted when another gets no answer from it", () => {
  expect(checkTunnels('west', member(), brokerWhere('Connected')).status).toBe('passed');
  expect(checkTunnels('west', member(), brokerWhere('Down')).message).toContain(
    'east gets no answer',
  );
});

test("wiring is no use while the cluster's own DNS is down", () => {
  const broker = brokerWhere('Connected');
  expect(checkDnsWiring('west', member(), broker).status).toBe('passed');
  expect(checkDnsWiring('west', { ...member(), isClusterDnsDown: true }, broker).status).toBe(
    'failed',
  );
});

test("a gateway's pod that is not ready is named, with the cluster's reason", () => {
  const waiting = { reason: 'ImagePullBackOff', message: 'No such image' };
  const stuck = { ...pod('gateway'), status: { containerStatuses: [{ state: { waiting } }] } };
  const facts = { ...member(), pods: [stuck], state: undefined };
  for (const finding of [checkAgents('west', facts, 'gateway'), checkTunnels('west', facts)]) {
    expect(JSON.stringify(finding)).toContain('gateway is in ImagePullBackOff: No such image');
    expect(JSON.stringify(finding)).not.toContain('Label a node');
  }
  expect(JSON.stringify(checkTunnels('west', { ...facts, nodes: [] }))).toContain('Label a node');
});
