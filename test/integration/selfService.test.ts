import {
  budgetRequestKind,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { untilReady, waitFor } from '../lab';
import { budgetRequest, namespace, project } from './hub/documents';
import { openPlatform } from './hub/openPlatform';

let platform, hub, admin, owner;

const kubectl = (line, cluster = 'east') => platform.lab.cluster(cluster).kubectl(line.split(' '));
const pods = (count, name = 'east') => [{ name, quota: { pods: count } }];
const budgetOf = async name => (await admin.get(projectKind, { name })).spec.clusters;

async function place(document, as = owner) {
  const [{ warnings }] = await as.applyAll([document]);
  await untilReady(admin, projectNamespaceKind, document.metadata);
  return warnings;
}

beforeAll(async () => {
  platform = await openPlatform(['east', 'west']);
  ({ hub } = platform);
  [admin, owner] = ['admin', 'owner'].map(user => hub.as(user));
  await admin.applyAll([
    project('shop', {
      clusters: [
        { name: 'east', quota: { pods: 10, secrets: 5 }, namespaceDefault: { secrets: 1 } },
      ],
    }),
  ]);
  await place(namespace('shop', 'web', pods(8)));
});
afterAll(() => platform?.close());

describe('a budget request', () => {
  const wide = namespace('shop', 'wide', [...pods(7), ...pods(4, 'west')]);

  test('is offered by a refusal, filled in, and its approval makes room at once', async () => {
    const { stderr } = await hub
      .atollctl('apply -f-', JSON.stringify(wide), 'owner')
      .catch(error => error);
    const offer = parse(stderr.slice(stderr.indexOf('apiVersion')));
    expect(offer.spec.clusters).toEqual([...pods('15'), ...pods('4', 'west')]);
    await expect(owner.applyAll([offer])).rejects.toThrow('must say why');
    offer.spec.reason = 'The launch';
    const more = offer.metadata;
    await expect(hub.as('developer').applyAll([offer])).rejects.toThrow('Only admins of project');
    await hub.atollctl('apply -f- --wait', JSON.stringify(offer), 'owner');
    await expect
      .poll(() => hub.notifications)
      .toContainEqual(
        expect.objectContaining({
          to: ['group:default/platform'],
          title: expect.stringContaining('more budget for shop'),
        }),
      );

    await expect(owner.act(budgetRequestKind, more, 'approve', { generation: 1 })).rejects.toThrow(
      'Only platform admins',
    );
    const lineFor = async client =>
      (await client.view(budgetRequestKind, more, 'review')).items[0].lines[0];
    const own = { key: 'pods', asked: '15', budget: '10', allocated: '8', used: '0' };
    await expect.poll(() => lineFor(owner)).toEqual(own);
    expect(await lineFor(admin)).toEqual({ ...own, capacity: '0', free: '0', promised: '10' });
    await hub.atollctl(`approve budgetrequest/${more.name} -p shop --dry-run`);
    expect((await budgetOf('shop'))[0].quota.pods).toBe('10');

    expect(await hub.atollctl(`approve budgetrequest/${more.name} -p shop`)).toMatch(
      /east +pods +15 +10 +8/,
    );
    expect(await budgetOf('shop')).toEqual([
      { name: 'east', quota: { pods: '15', secrets: '5' }, namespaceDefault: { secrets: '1' } },
      { name: 'west', quota: { pods: '4' }, namespaceDefault: { pods: '1' } },
    ]);
    await place(wide);
  });

  test('is approved only as it was reviewed, by someone else, and never lowers the budget', async () => {
    const name = { name: 'older', project: 'shop' };
    const ask = (client, clusters, as = 'older') =>
      client.applyAll([budgetRequest('shop', as, { clusters })]);
    const approve = (client, generation) =>
      client.act(budgetRequestKind, name, 'approve', { generation });
    await expect(ask(owner, pods(3, 'west'))).rejects.toThrow(
      'spec.clusters[0].quota["pods"]: 3 pods is less than the 4',
    );
    await expect(ask(owner, pods(15))).rejects.toThrow('has this budget already');
    await expect(ask(owner, [{ name: 'west', quota: { cpu: 4 } }])).rejects.toThrow(
      'you need not ask',
    );
    await expect(ask(owner, [{ name: 'west', quota: { memory: 4 } }])).rejects.toThrow(
      'Did you mean 4Gi?',
    );
    await ask(admin, pods(30));
    await expect(approve(admin, 1)).rejects.toThrow('Nobody approves their own');
    await ask(owner, pods(16));
    await expect(approve(hub.as('second-admin'), 1)).rejects.toThrow('changed since you reviewed');

    await ask(owner, pods(20), 'up');
    await hub.atollctl('approve budget/up -p shop');
    await expect(approve(hub.as('second-admin'), 2)).rejects.toThrow('16 pods is less than the 20');
    expect((await admin.get(budgetRequestKind, name)).status.decision).toBeUndefined();
  });

  test('can ask for a project, asks again only once it has changed, and shows nobody anything else', async () => {
    const [asker, other] = ['outsider', 'guest'].map(user => hub.as(user));
    const ask = (name, spec) =>
      budgetRequest(name, 'start', { clusters: pods(8), owner: 'user:default/outsider', ...spec });
    await expect(asker.applyAll([ask('shop')])).rejects.toThrow(
      'there is a project "shop" already',
    );
    await asker.applyAll([ask('labs')]);
    await expect(other.applyAll([ask('labs', { owner: 'user:default/guest' })])).rejects.toThrow(
      'Only admins',
    );
    expect([
      (await asker.list(budgetRequestKind)).length,
      await other.list(budgetRequestKind),
    ]).toEqual([1, []]);

    await hub.atollctl('reject budget/start -p labs');
    expect((await asker.applyAll([ask('labs')]))[0].warnings[0]).toContain(
      'rejected this very request',
    );
    await asker.applyAll([ask('labs', { reason: 'Please' })]);
    await hub.atollctl('approve budget/start -p labs');
    await place(namespace('labs', 'labs'), asker);
    await asker.applyAll([
      project('labs', { owner: 'user:default/outsider', clusters: await budgetOf('labs') }),
    ]);

    await hub.atollctl('delete project labs --yes --wait');
    await expect.poll(() => asker.list(budgetRequestKind)).toEqual([]);
  });
});

describe("a project's policy", () => {
  const PASSWORD = 'correct horse battery';
  const objectsWith = password => [
    {
      ...{ apiVersion: 'v1', kind: 'Secret', stringData: { password }, data: { user: 'a2lt' } },
      metadata: {
        ...{ name: 'pull', namespace: 'elsewhere', creationTimestamp: null },
        annotations: { 'kubectl.kubernetes.io/last-applied-configuration': password },
      },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'proxy' }, data: { port: '3128' } },
    {
      ...{
        apiVersion: 'networking.k8s.io/v1',
        kind: 'NetworkPolicy',
        metadata: { name: 'scrape' },
      },
      spec: { podSelector: {}, ingress: [{ ports: [{ port: 9090 }] }] },
    },
  ];
  const bank = objects =>
    project('bank', { policy: { objects, annotations: { 'example.com/tier': 'gold' } } });
  const vault = spec => namespace('bank', 'vault', undefined, spec);
  const stored = async () => (await platform.read('east', 'secret/pull', '-nvault'))?.data;

  test('keeps its objects in each namespace, and its secrets out of the hub', async () => {
    await admin.applyAll([bank(objectsWith(PASSWORD))]);
    await place(vault());
    const data = { password: btoa(PASSWORD), user: 'a2lt' };
    expect(await stored()).toEqual(data);
    expect((await admin.applyAll([bank(objectsWith(PASSWORD))]))[0].outcome).toBe('unchanged');

    await kubectl('delete secret/pull configmap/proxy networkpolicy/scrape -nvault');
    await expect.poll(stored).toEqual(data);
    const repairs = async () =>
      (await admin.history(projectNamespaceKind, vault().metadata)).filter(
        each => each.verb === 'repair',
      );
    await expect.poll(repairs).toHaveLength(3);

    const { metadata, spec } = await owner.get(projectKind, { name: 'bank' });
    await owner.apply(projectKind, { metadata, spec: { ...spec, members: [] } });
    const retyped = objectsWith(PASSWORD).map(each =>
      each.kind === 'Secret' ? { ...each, type: 'example.com/login' } : each,
    );
    await expect(admin.applyAll([bank(retyped)])).rejects.toThrow(
      'the type of the Secret pull cannot change',
    );
    await admin.applyAll([bank(objectsWith('changed'))]);
    await expect.poll(stored).toEqual({ ...data, password: btoa('changed') });
    const everything = JSON.stringify([
      await admin.list(projectKind),
      await admin.hubHistory(),
      hub.log,
    ]);
    for (const secret of [PASSWORD, ...Object.values(data)])
      expect(everything).not.toContain(secret);
    expect(await repairs()).toHaveLength(3);

    await admin.applyAll([bank([])]);
    await expect.poll(stored).toBeUndefined();
  });

  test('adds a pull secret to the account `default`, and takes only that away again', async () => {
    const read = () => platform.read('east', 'serviceaccount/default', '-nvault');
    const { uid } = (await waitFor('the account', read)).metadata;
    const imagePullSecrets = [{ name: 'pull' }];
    await admin.applyAll([
      bank({
        apiVersion: 'v1',
        kind: 'ServiceAccount',
        metadata: { name: 'default' },
        imagePullSecrets,
      }),
    ]);
    await expect.poll(read).toMatchObject({ metadata: { uid }, imagePullSecrets });
    await admin.applyAll([bank([])]);
    await expect.poll(async () => (await read()).imagePullSecrets).toBeUndefined();
    expect((await read()).metadata.uid).toBe(uid);
  });

  test.each([
    [{ type: 'kubernetes.io/dockerconfigjson' }, 'needs the key .dockerconfigjson'],
    [
      { kind: 'ClusterRole', apiVersion: 'rbac.authorization.k8s.io/v1' },
      'must be a custom resource',
    ],
    [{ metadata: { name: 'atoll' } }, 'is reserved'],
    [{ data: { key: 'not base64!' } }, 'must be base64'],
    [{ data: { key: `secret:${'0'.repeat(24)}` } }, 'does not have'],
  ])('refuses %j', async (change, message) => {
    await expect(admin.applyAll([bank([{ ...objectsWith('x')[0], ...change }])])).rejects.toThrow(
      message,
    );
  });

  test("a team sets annotations and app labels, and keys that loosen a rule stay a platform admin's", async () => {
    const own = {
      labels: { 'app.kubernetes.io/part-of': 'bank' },
      annotations: { 'example.com/contact': 'kim' },
    };
    const pinned = {
      ...own,
      annotations: {
        ...own.annotations,
        'scheduler.alpha.kubernetes.io/node-selector': 'pool=bank',
      },
    };
    await place(vault(own));
    for (const refused of [pinned, { labels: { 'admission.gatekeeper.sh/ignore': 'yes' } }])
      await expect(owner.applyAll([vault(refused)])).rejects.toThrow(
        'Only platform admins may change',
      );
    await expect(
      owner.applyAll([vault({ annotations: { 'example.com/tier': 'tin' } })]),
    ).rejects.toThrow("by the project's policy");
    await place(vault(pinned), admin);
    await place(vault({ ...pinned, description: 'Theirs to edit still' }));
    await expect(owner.applyAll([vault(own)])).rejects.toThrow('Only platform admins may change');
    expect((await platform.read('east', 'namespace/vault')).metadata).toMatchObject({
      ...pinned,
      annotations: { ...pinned.annotations, 'example.com/tier': 'gold' },
    });
  });
});

describe('a namespace', () => {
  test.each([
    [
      'ValidatingWebhookConfiguration',
      namespaceSelector => ({
        webhooks: [
          {
            ...{ name: 'scan.example.com', sideEffects: 'None', admissionReviewVersions: ['v1'] },
            ...{
              clientConfig: { service: { namespace: 'default', name: 'scan' } },
              namespaceSelector,
            },
          },
        ],
      }),
    ],
    [
      'ValidatingAdmissionPolicyBinding',
      namespaceSelector => ({
        spec: {
          policyName: 'scan',
          validationActions: ['Deny'],
          matchResources: { namespaceSelector },
        },
      }),
    ],
  ])("is not taken out of a %s by its team, whatever the label's name", async (kind, bodyOf) => {
    const guard = {
      ...{ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name: 'scan' } },
      ...bodyOf({ matchExpressions: [{ key: 'skip-scan', operator: 'DoesNotExist' }] }),
    };
    const east = platform.lab.cluster('east');
    await east.kubectl(['create', '-f-'], { input: JSON.stringify(guard) });
    const labelled = labels => namespace('bank', 'scanned', undefined, { labels });
    const skipping = labelled({ 'skip-scan': 'yes' });
    const refusal = `out of the ${kind} "scan" on east`;
    await expect(owner.applyAll([skipping])).rejects.toThrow(refusal);
    await place(labelled({ tier: 'web' }));
    await expect(owner.applyAll([skipping])).rejects.toThrow(refusal);
    await place(skipping, admin);
    await place(labelled({ 'skip-scan': 'yes', tier: 'web' }));
    await place(labelled({}));
    await kubectl(`delete ${kind} scan`);
  });

  test('comes back on a cluster that was dropped, with what is in it', async () => {
    const on = clusters => namespace('shop', 'wide', clusters);
    await kubectl('create deployment api --image=x -nwide', 'west');
    await place(on(pods(7)));
    await expect.poll(() => platform.read('west', 'resourcequota/atoll', '-nwide')).toBeUndefined();
    await expect
      .poll(
        async () =>
          (await platform.read('west', 'namespace/wide')).metadata.labels['atoll.dev/project'],
      )
      .toBeUndefined();
    expect(await place(on([...pods(7), ...pods(4, 'west')]))).toEqual([
      expect.stringContaining('is taken back'),
    ]);
    expect((await owner.view(projectNamespaceKind, on([]).metadata, 'contents')).items).toEqual([
      { cluster: 'east', objects: [] },
      { cluster: 'west', objects: ['Deployment api'] },
    ]);
  });

  test('shows its use while it is only observed', async () => {
    await kubectl('create namespace legacy');
    await expect.poll(() => kubectl('run old --image=x -nlegacy')).toBeDefined();
    const legacy = namespace('shop', 'legacy', [{ ...pods(2)[0], import: true }], {
      mode: 'observe',
    });
    await place(legacy, admin);
    expect(
      (await owner.get(projectNamespaceKind, legacy.metadata)).status.clusters[0].used.pods,
    ).toBe('1');
  });

  test("stays in its project's history once it is deleted, for the members alone", async () => {
    await hub.atollctl('delete namespace legacy -p shop --yes --wait');
    const history = await hub.atollctl('history -p shop', undefined, 'developer');
    expect(history).toMatch(/projectnamespace\/shop\/legacy .* delete/);
    expect(history).toContain('Changed pods of quota of east from 15 to 20');
    expect(history).not.toMatch(/denied|bank/);
    await expect(hub.atollctl('history -p shop', undefined, 'guest')).rejects.toThrow('no role');
  });
});
