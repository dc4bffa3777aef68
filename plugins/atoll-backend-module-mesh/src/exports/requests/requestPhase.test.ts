import { expect, test } from 'vitest';
import { exportingClusters, requestPhase } from './requestPhase';

const source = {
  cluster: 'west',
  ports: [{ protocol: 'TCP', port: 80 }],
  selector: { app: 'api' },
};
const granted = {
  isOpenSet: false,
  grant: { spec: { sources: [source] } },
  sources: [source],
  now: 0,
};
const request = ({ generation = 1, verdict = 'Approved', ...spec } = {}) => ({
  metadata: { generation },
  spec: { clusters: ['west'], ...spec },
  status: { decision: { verdict, generation: 1 } },
});

test('a wider request waits, while the earlier grant holds', () => {
  const wider = request({ generation: 2, clusters: ['west', 'east'] });
  expect(requestPhase(request(), granted)).toBe('Approved');
  expect(requestPhase(wider, granted)).toBe('Pending');
  expect(exportingClusters(wider, granted)).toEqual(['west']);
});

test('another selector or another port needs a new approval', () => {
  const phaseWith = change =>
    requestPhase(request(), { ...granted, sources: [{ ...source, ...change }] });
  expect(phaseWith({ selector: { app: 'db' } })).toBe('Pending');
  expect(phaseWith({ ports: [...source.ports, { protocol: 'TCP', port: 22 }] })).toBe('Pending');
});

test('nothing is exported past the expiry, or without a grant', () => {
  const expiring = request({ expiresAt: '2030-01-01T00:00:00Z' });
  const later = { ...granted, now: Date.parse('2030-01-01T00:00:00Z') };
  expect(requestPhase(expiring, later)).toBe('Expired');
  expect(exportingClusters(expiring, later)).toEqual([]);
  expect(exportingClusters(request(), { ...granted, grant: undefined })).toEqual([]);
});

test('an open set needs no approval, but honours a revocation', () => {
  const open = { isOpenSet: true, sources: [], now: 0 };
  expect(exportingClusters({ ...request(), status: {} }, open)).toEqual(['west']);
  expect(exportingClusters(request({ verdict: 'Revoked' }), open)).toEqual([]);
});
