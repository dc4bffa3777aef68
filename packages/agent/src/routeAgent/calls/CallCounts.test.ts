import { expect, test } from 'vitest';
import { CallCounts } from './CallCounts';

const target = '10.1.0.5 . 6 . 80';
const counted = packets => [`a700:1 . ${target} counter packets ${packets} bytes 60 expires 4m`];

test('a first call is told at once, later ones once a minute, and an idle counter never', async () => {
  const counts = new CallCounts(() => 'billing');
  counts.setRules([{ called: [{ service: 'api.web', targets: [target] }] }]);
  const round = (packets, seconds) => {
    counts.take('called', counted(packets), seconds * 1000);
    return counts.due(seconds * 1000).map(each => each.agoMs / 1000);
  };
  expect([round(5, 0), round(5, 3), round(5, 6), round(5, 100)]).toEqual([[0], [3], [6], []]);
  // The element has timed out meanwhile.
  expect([round(2, 500), round(2, 503), round(2, 506), round(3, 509), round(3, 560)]).toEqual([
    [0],
    [3],
    [6],
    [],
    [51],
  ]);
  expect(await counts.metrics()).toContain(
    'atoll_call_packets_total{service="api",service_namespace="web",project="billing",verdict="admitted"} 8',
  );
});
