import { expect, test } from 'vitest';
import { unroutedNodes } from './NewNodeWatch';

const at = seconds => new Date(seconds * 1000).toISOString();
const node = { metadata: { name: 'a', creationTimestamp: at(0) } };
const ready = (status, seconds) => [{ type: 'Ready', status, lastTransitionTime: at(seconds) }];

test.each([
  ['has not started', 1, undefined, ['a']],
  ['is starting', 1, ready('False', 2), ['a']],
  ['is ready', 1, ready('True', 2), []],
  ['was ready before', 1, ready('False', 30), []],
  ['replaces an earlier one', 3600, ready('False', 3601), []],
])('a node whose route agent %s', (_, made, conditions, expected) => {
  const agent = {
    metadata: { creationTimestamp: at(made) },
    spec: { nodeName: 'a' },
    status: { startTime: at(made + 1), conditions },
  };
  expect(unroutedNodes([agent], () => node)).toEqual(expected);
});
