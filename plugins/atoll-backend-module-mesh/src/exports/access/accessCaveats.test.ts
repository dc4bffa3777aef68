import { expect, test } from 'vitest';
import { accessCaveats } from './accessCaveats';
import { judgeAccess } from './judgeAccess';

const request = {
  metadata: { project: 'billing', generation: 1 },
  spec: { clusters: ['east', 'west'] },
  status: {},
};
const offer = projects => ({ uid: 'u', grant: { projects, sources: [{ cluster: 'west' }] } });
const isolated = { spec: { policy: { networkIsolation: true } } };

test('a request says where its revocation would cut nothing', () => {
  expect(accessCaveats(request, offer(['shop']), isolated)).toEqual([]);
  expect(accessCaveats(request, offer(['shop'])).join()).toContain('It runs on west');
  for (const projects of [undefined, ['billing']])
    expect(accessCaveats(request, offer(projects), isolated).join()).toContain(
      'admits billing on east, west',
    );
});

test('an end that the owners set holds, and only a changed request asks for more', () => {
  const at = '2030-01-01T00:00:00Z';
  const owners = { by: 'kim', export: 'u', clusters: request.spec.clusters, expiresAt: at };
  const judge = (generation, year) => {
    const status = { cut: { generation: 1, at }, approvals: { owners } };
    const { phase, grant } = judgeAccess(
      { ...request, metadata: { generation }, status },
      offer([]),
      Date.UTC(year),
    );
    return [phase, grant?.expiresAt];
  };
  expect([judge(1, 2029), judge(1, 2031)]).toEqual([
    ['Approved', at],
    ['Expired', undefined],
  ]);
  expect([judge(2, 2029), judge(2, 2031)]).toEqual([
    ['Pending', at],
    ['Pending', undefined],
  ]);
});
