import {
  clusterKind,
  clusterSetKind,
  exportGrantKind,
  exportRequestKind,
  extensionInstallKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { untilReady, webServer } from '../lab';
import { clusterSet, exportRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

const BOTH = [{ name: 'east' }, { name: 'west' }];
const api = { name: 'api', project: 'shop' };
const request = spec =>
  exportRequest('shop', 'api', { namespace: 'web', clusters: ['west'], ...spec });
let platform, admin, owner;

beforeAll(async () => {
  platform = await openPlatform(['global', 'east', 'west']);
  [admin, owner] = ['admin', 'owner'].map(user => platform.hub.as(user));
  await admin.applyAll([project('shop', { clusters: BOTH }), namespace('shop', 'web', BOTH)]);
  await untilReady(admin, projectNamespaceKind, { name: 'web', project: 'shop' });
});
afterAll(() => platform?.close());

const grants = async () =>
  (await platform.read('global', 'exportgrants.atoll.dev', '-natoll-broker-lab'))?.items.map(
    g => g.spec,
  ) ?? [];
const serviceExport = () => platform.read('west', 'serviceexport', 'api', '-nweb');
const approve = async client =>
  client.act(exportRequestKind, api, 'approve', {
    generation: (await admin.get(exportRequestKind, api)).metadata.generation,
  });
const phase = async () => (await admin.get(exportRequestKind, api)).status.phase;

test('a set gets its broker, and each member its account and agents', async () => {
  await expect(owner.applyAll([request()])).rejects.toThrow('west is in no cluster set');
  await admin.applyAll([clusterSet('lab', { clusters: ['east', 'west'] })]);
  await expect
    .poll(async () => (await admin.list(extensionInstallKind)).filter(each => each.status.release))
    .toHaveLength(3);

  const member = await platform.read('global', 'meshmember', 'east', '-natoll-broker-lab');
  expect(member.spec.podCidrs).toEqual([platform.lab.cluster('east').podCidr]);
  const { token } = (await platform.read('east', 'secret', 'atoll-broker', '-natoll-mesh')).data;
  expect(JSON.stringify(await admin.list(extensionInstallKind))).not.toContain(atob(token));
  await expect(admin.delete(extensionInstallKind, { name: 'atoll-mesh.east' })).rejects.toThrow(
    'for ClusterSet "lab". Change that instead',
  );
});

test('a cluster is in one set, with ranges of its own', async () => {
  await expect(admin.applyAll([clusterSet('two', { clusters: ['east'] })])).rejects.toThrow(
    'east is in cluster set "lab" already',
  );
  const network = { podCidrs: [platform.lab.cluster('east').podCidr] };
  await expect(
    admin.apply(clusterKind, {
      metadata: { name: 'west' },
      spec: { role: 'third-party', network },
    }),
  ).rejects.toThrow('overlaps');
});

test('a request exports nothing until someone else approves the real Service', async () => {
  await owner.applyAll([request({ consumers: ['east'] })]);
  await expect(admin.act(exportRequestKind, api, 'approve')).rejects.toThrow(
    'generation: is required',
  );
  await expect(approve(admin)).rejects.toThrow('does not exist on west');
  await platform.lab
    .cluster('west')
    .kubectl(['apply', '-f-'], { input: webServer('web', 'api', 'hi') });
  await expect(owner.act(exportRequestKind, api, 'approve')).rejects.toThrow('their own request');
  await expect(platform.hub.as('developer').act(exportRequestKind, api, 'approve')).rejects.toThrow(
    'Only platform admins',
  );
  expect([await grants(), await serviceExport()]).toEqual([[], undefined]);

  await platform.hub.restart();
  await admin.act(exportRequestKind, api, 'approve', { generation: 1 });
  await expect.poll(serviceExport).toBeDefined();
  await expect.poll(grants).toEqual([
    {
      namespace: 'web',
      service: 'api',
      consumers: ['east'],
      sources: [
        {
          cluster: 'west',
          ports: [{ name: 'http', protocol: 'TCP', port: 80, targetPort: 8080 }],
          selector: { app: 'api' },
        },
      ],
    },
  ]);
});

test('an admin who edits a request cannot approve it, and the old grant holds meanwhile', async () => {
  await admin.applyAll([request({ consumers: ['east', 'west'] })]);
  await expect.poll(phase).toBe('Pending');
  await expect(approve(admin)).rejects.toThrow('their own request');
  const second = platform.hub.as('second-admin');
  await expect(second.act(exportRequestKind, api, 'approve', { generation: 1 })).rejects.toThrow(
    'changed since you reviewed it',
  );
  expect(await grants()).toMatchObject([{ consumers: ['east'] }]);

  await approve(second);
  await expect.poll(grants).toMatchObject([{ consumers: ['east', 'west'] }]);
});

test('a narrower request needs no approval, and takes effect at once', async () => {
  await owner.applyAll([request({ consumers: ['west'] })]);
  await expect.poll(grants).toMatchObject([{ consumers: ['west'] }]);
  expect(await phase()).toBe('Approved');
});

test('nobody writes a grant by hand', async () => {
  const [grant] = await admin.list(exportGrantKind);
  const wider = { ...grant, spec: { ...grant.spec, consumers: undefined } };
  await expect(admin.apply(exportGrantKind, wider)).rejects.toThrow('Only Atoll writes');
});

test('a changed Service needs a new approval, and revoking withdraws everything', async () => {
  await platform.lab
    .cluster('west')
    .kubectl(['set', 'selector', 'service', 'api', 'app=db', '-nweb']);
  await expect.poll(phase).toBe('Pending');
  expect((await platform.readiness(exportRequestKind, api)).message).toContain(
    'the new selector on west',
  );
  const namespaceDeletion = await platform.hub.atollctl(
    'delete projectnamespace web -p shop --dry-run',
  );
  expect(namespaceDeletion).toContain('The export api.web.svc.clusterset.local is withdrawn');
  await expect(
    platform.hub.atollctl('revoke api -p shop --dry-run --at 2020-01-01T00:00:00Z'),
  ).rejects.toThrow('is in the past');
  await owner.act(exportRequestKind, api, 'revoke', {}, { dryRun: true });
  expect(await owner.list(exportGrantKind)).toHaveLength(1);

  await owner.act(exportRequestKind, api, 'revoke', { comment: 'Moved' });
  expect((await owner.history(exportRequestKind, api))[0]).toMatchObject({
    verb: 'revoke',
    detail: expect.stringContaining('Moved'),
  });
  await expect.poll(grants).toEqual([]);
  await expect.poll(serviceExport).toBeUndefined();
  expect(await phase()).toBe('Revoked');
});

test('a cluster that leaves loses its account and its agents', async () => {
  await expect(admin.applyAll([clusterSet('lab', { clusters: ['west'] })])).rejects.toThrow(
    'east leaves the set: its agents are uninstalled',
  );
  await admin.applyAll([clusterSet('lab', { clusters: ['west'] })], { confirm: 'lab' });
  await expect
    .poll(() => platform.read('global', 'secret', 'member-east', '-natoll-broker-lab'))
    .toBeUndefined();
  await expect.poll(() => platform.read('east', 'namespace', 'atoll-mesh')).toBeUndefined();
  await expect
    .poll(async () => (await admin.get(clusterKind, { name: 'east' })).status.mesh)
    .toBeUndefined();

  await admin.delete(clusterSetKind, { name: 'lab' }, { confirm: 'lab' });
  await expect.poll(() => admin.list(extensionInstallKind)).toEqual([]);
  await expect.poll(() => platform.exists(clusterSetKind, { name: 'lab' })).toBe(false);
});
