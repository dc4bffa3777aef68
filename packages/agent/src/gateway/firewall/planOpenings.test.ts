import { expect, test } from 'vitest';
import { planOpenings } from './planOpenings';

const name = { namespace: 'shop', service: 'api' };
const http = { name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 };
const admin = { name: 'admin', protocol: 'TCP', port: 81, targetPort: 9090 };
const member = (cluster, n) => ({
  cluster,
  podCidrs: ['10.1.0.0/16'],
  serviceCidrs: [],
  globalCidrs: [{ local: '10.1.0.0/16', global: `242.${n}.0.0/16` }],
});
const records = {
  policy: { exports: 'approval' },
  members: [member('east', 1), member('west', 2), member('north', 3)],
  grants: [
    {
      ...name,
      sources: [{ cluster: 'west', ports: [http], selector: {} }],
      consumers: ['east'],
      expiresAt: '2030-01-01T00:00:00Z',
    },
  ],
  services: [{ ...name, cluster: 'west', ports: [http, admin], selector: {} }],
  endpoints: [
    {
      ...name,
      cluster: 'west',
      ports: [http, admin].map(each => ({ ...each, port: each.targetPort })),
      endpoints: [{ address: '10.1.0.5' }, { address: '192.0.2.1' }],
    },
  ],
};
const NOTHING = { served: [], called: [] };

const plan = (cluster, now = 0) => planOpenings(cluster, records, { now, tooOld: [] });

test('only the granted port of an endpoint in the pod range opens, to the granted consumer', () => {
  const service = 'api.shop';
  expect(plan('west')).toEqual({
    served: [{ service, callers: ['242.1.0.0/16'], targets: ['10.1.0.5 . 6 . 8080'] }],
    called: [],
  });
  expect(plan('east')).toEqual({
    served: [],
    called: [
      {
        service,
        targets: ['242.2.0.5 . 6 . 8080'],
        admits: [{ expiresAt: '2030-01-01T00:00:00Z' }],
      },
    ],
  });
  expect(plan('north')).toEqual(NOTHING);
});

test('an expired grant opens nothing', () => {
  expect(plan('west', Date.parse('2030-01-02'))).toEqual(NOTHING);
});
