import { expect, test } from 'vitest';
import { planNodes } from './planNodes';

const node = (name, status = 'True') => ({
  metadata: { name },
  status: { conditions: [{ type: 'Ready', status }] },
});
const RUNNING = { state: { running: {} } };
const CRASHING = { state: { waiting: {} }, lastState: { terminated: {} } };
const pod = (name, nodeName, status = RUNNING, app = 'atoll-mesh') => ({
  metadata: {
    name: `${name}-${nodeName}`,
    labels: { 'app.kubernetes.io/name': app, 'app.kubernetes.io/component': name },
  },
  spec: { nodeName },
  status: { containerStatuses: [{ name, ...status }] },
});
const runsIn = (plan, file) => plan.commands.find(each => each.file === file)?.container;

test('the route agent reads the network, and only a gateway reads WireGuard', () => {
  const [gateway, worker] = planNodes(
    [node('a'), node('b')],
    [pod('gateway', 'a'), pod('route-agent', 'a'), pod('route-agent', 'b')],
  );
  expect(runsIn(gateway, 'routes.txt')).toBe('route-agent');
  expect(runsIn(gateway, 'wireguard.txt')).toBe('gateway');
  expect(runsIn(worker, 'wireguard.txt')).toBeUndefined();
});

test('a crashing route agent gives its previous log, and a gateway stands in for it', () => {
  const [gateway, worker] = planNodes(
    [node('a'), node('b')],
    [pod('gateway', 'a'), pod('route-agent', 'a', CRASHING), pod('route-agent', 'b', CRASHING)],
  );
  expect(runsIn(gateway, 'routes.txt')).toBe('gateway');
  expect(worker).toEqual({
    node: 'b',
    commands: [],
    logs: [{ pod: 'route-agent-b', container: 'route-agent', previous: true }],
    obstacle: 'no agent runs on its host network',
  });
});

test("without agents on the hosts nothing is missing, and others' pods are left alone", () => {
  expect(planNodes([node('a')], [pod('dns', 'a'), pod('gateway', 'a', RUNNING, 'other')])).toEqual([
    { node: 'a', commands: [], logs: [{ pod: 'dns-a', container: 'dns', previous: false }] },
  ]);
});

test('nodes that may be dead come last', () => {
  const plans = planNodes([node('dead', 'Unknown'), node('live')], [pod('dns', 'unlisted')]);
  expect(plans.map(each => each.node)).toEqual(['live', 'dead', 'unlisted']);
});
