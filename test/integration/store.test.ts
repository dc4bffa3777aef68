import { join } from 'node:path';
import { projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startPostgres } from '../lab';
import { namespace, project } from './hub/documents';
import { postgresAt, sqliteIn, TestHub } from './hub/TestHub';
import { openApiOnlyLab } from './openApiOnlyLab';

let lab, discard, postgres;

beforeAll(async () => {
  ({ lab, discard } = await openApiOnlyLab());
  postgres = await startPostgres(join(lab.dir, 'postgres'));
  await lab.addCluster({ name: 'east', nodes: [] });
});
afterAll(async () => {
  await postgres?.stop();
  await discard?.();
});

async function readFeed(client, since) {
  const pages = [await client.changes({ since })];
  while (pages.at(-1).more) pages.push(await client.changes({ since: pages.at(-1).revision }));
  return pages;
}

describe.each(['SQLite', 'PostgreSQL'])('on %s', name => {
  let hubs, admin;

  beforeAll(async () => {
    const database = name === 'SQLite' ? sqliteIn(join(lab.dir, 'sqlite')) : postgresAt(postgres);
    hubs = [await new TestHub({ database }).start()];
    if (name === 'PostgreSQL') hubs.push(await new TestHub({ database }).start());
    admin = hubs[0].as('admin');
    // Else the second database would hold its writes to a cluster that the first has marked.
    await lab
      .cluster('east')
      .kubectl(['delete', 'serviceaccount', 'atoll-hub', '-natoll-system', '--ignore-not-found']);
    await admin.importCluster({ name: 'east', connection: lab.cluster('east').connection });
  });
  afterAll(() => Promise.all(hubs.map(hub => hub.stop())));

  test('of 20 requests at once for a budget of 10, exactly 10 succeed', async () => {
    await admin.applyAll([project('race', { clusters: [{ name: 'east', quota: { pods: 10 } }] })]);
    const outcomes = await Promise.allSettled(
      Array.from({ length: 20 }, (_, n) =>
        hubs[n % hubs.length]
          .as('owner')
          .applyAll([
            namespace('race', `${name}-${n}`.toLowerCase(), [{ name: 'east', quota: { pods: 1 } }]),
          ]),
      ),
    );
    const refusals = outcomes.flatMap(outcome => outcome.reason?.message ?? []);
    expect(refusals).toEqual(Array(10).fill(expect.stringContaining("only 0 of the project's 10")));
    expect(await admin.list(projectNamespaceKind, { project: 'race' })).toHaveLength(10);
  });

  test('a refused document undoes those before it, and a dry run stores nothing', async () => {
    const good = [project('atomic'), namespace('atomic', 'atomic-web')];
    await expect(admin.applyAll([...good, namespace('atomic', 'kube-x')])).rejects.toThrow(
      'Document 3 (ProjectNamespace kube-x): metadata.name: "kube-x" is reserved',
    );
    const tried = await admin.applyAll(good, { dryRun: true });
    expect(tried.map(result => result.outcome)).toEqual(['created', 'created']);
    await expect(admin.get(projectKind, { name: 'atomic' })).rejects.toThrow('does not exist');
    await expect(admin.history(projectKind, { name: 'atomic' })).rejects.toThrow('does not exist');
  });

  test('the history has each change, and a stale copy is refused', async () => {
    const first = (await admin.apply(projectKind, project('past'))).resource;
    expect((await admin.apply(projectKind, first)).outcome).toBe('unchanged');
    await hubs
      .at(-1)
      .as('owner')
      .apply(projectKind, project('past', { description: 'Größe ✓' }));
    await expect(admin.apply(projectKind, first)).rejects.toMatchObject({ status: 409 });
    await admin.delete(projectKind, { name: 'past' });

    await expect
      .poll(() => admin.history(projectKind, { name: 'past' }))
      .toMatchObject([
        { verb: 'remove', actor: 'atoll' },
        { verb: 'delete', actor: 'user:default/admin' },
        {
          verb: 'update',
          actor: 'user:default/owner',
          before: { metadata: { generation: 1 } },
          after: { metadata: { generation: 2 }, spec: { description: 'Größe ✓' } },
        },
        { verb: 'create' },
      ]);
  });

  test('the feed wakes a reader, on another replica too, and pages through all changes', async () => {
    const reader = hubs.at(-1).as('admin');
    const { revision } = await reader.changes({});
    const waiting = reader.changes({ since: revision, waitSeconds: 60 });
    const names = Array.from({ length: 600 }, (_, n) => `many-${n}`);
    for (const half of [names.slice(0, 300), names.slice(300)]) {
      await admin.applyAll(
        half.map(each => project(each, { members: [], owner: 'group:default/x' })),
      );
    }
    expect((await waiting).revision).toBeGreaterThan(revision);

    const pages = await readFeed(reader, revision);
    expect(pages.length).toBeGreaterThan(1);
    const seen = pages.flatMap(page => page.items.map(change => change.name));
    expect(seen).toEqual(expect.arrayContaining(names));
    await expect(reader.changes({ since: 10 ** 9 })).rejects.toThrow('Read it again from 0');
  });

  test('everything is there after a restart', async () => {
    const intent = async () => (await admin.list(projectKind)).map(p => [p.metadata, p.spec]);
    const before = await intent();
    await hubs[0].restart();
    expect(await intent()).toEqual(before);
  });
});
