import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { filesWith, readArchive } from '../../integration/gather/readArchive';
import { runAtollctl } from '../../lab';

/** It needs the WireGuard cable, and stops the portal for a moment. */
export function testGather(shared) {
  let demo, mesh, members, dir, token, files;

  async function gather(name) {
    const output = join(dir, name);
    const contexts = ['global', ...members.map(each => each.name)].join();
    const kubeconfig = ['--kubeconfig', demo.lab.kubeconfigPath, '--context', contexts];
    await runAtollctl({ url: demo.portal.url, token }, ['gather', '-o', output, ...kubeconfig]);
    return readArchive(output);
  }
  const ofNode = (cluster, node, file) => files[`members/${cluster.name}/nodes/${node}/${file}`];
  const logOf = (cluster, node, agent) =>
    Object.entries(files).find(([name]) =>
      new RegExp(`^members/${cluster.name}/nodes/${node}/atoll-${agent}-\\w+\\.log$`).test(name),
    )?.[1];
  const privateKey = (cluster, node) => cluster.exec(node, ['cat', '/var/lib/atoll/wireguard.key']);

  async function expectNoSecretIn(archive) {
    const secrets = [token, demo.lab.cluster('global').connection.token];
    for (const cluster of members) {
      const brokerToken = await cluster.kubectl(
        'get secret atoll-broker -natoll-mesh -ojsonpath={.data.token}'.split(' '),
      );
      secrets.push(cluster.connection.token, atob(brokerToken));
      for (const node of mesh.gatewaysOf(cluster)) secrets.push(await privateKey(cluster, node));
    }
    for (const secret of secrets) expect(filesWith(archive, secret.trim())).toEqual([]);
    // The last pass had nothing to do, so no source of a secret was read in the first place.
    expect(filesWith(archive, 'REDACTED')).toEqual([]);
  }

  beforeAll(async () => {
    ({ demo, mesh } = shared);
    members = [mesh.east, mesh.west];
    dir = await mkdtemp(join(tmpdir(), 'atoll-gather-'));
    token = await demo.portal.token('admin');
    await mesh.untilWarm();
    await demo.portal.stop();
    try {
      files = await gather('without-portal.tar.gz');
    } finally {
      await demo.portal.start();
    }
  });
  afterAll(() => dir && rm(dir, { recursive: true }));

  test("with the portal stopped, it has each node's routes, rules, tables and logs", () => {
    expect(files['problems.txt']).toMatch(/^hub: Cannot reach the hub/);
    for (const cluster of members) {
      expect(files['diagnosis.txt']).toContain(`${cluster.name}: tunnels`);
      expect(files['broker/MeshMember.yaml']).toContain(`cluster: ${cluster.name}`);
      for (const { name, address } of cluster.nodes) {
        expect(ofNode(cluster, name, 'links.txt')).toContain('atoll-vx');
        expect(ofNode(cluster, name, 'addresses.txt')).toContain(`inet ${address}/`);
        expect(ofNode(cluster, name, 'routes.txt')).toMatch(/table 480\d/);
        expect(ofNode(cluster, name, 'rules.txt')).toMatch(/lookup 480\d/);
        expect(ofNode(cluster, name, 'nftables.txt')).toMatch(/table \w+ atoll-routes/);
        expect(logOf(cluster, name, 'route-agent')).toMatch(/^\d{4}-\d\d-\d\dT/);
      }
    }
    expect(filesWith(files, '# Incomplete')).toEqual([]);
  });

  test("it has each gateway's log, and the public key that the broker has for it", () => {
    const records = parse(files['broker/MeshGateway.yaml']).map(each => each.spec);
    for (const cluster of members) {
      for (const node of mesh.gatewaysOf(cluster)) {
        const { publicKey } = records.find(each => each.node === node);
        expect(ofNode(cluster, node, 'wireguard.txt')).toContain(`atoll-wg\t${publicKey}\n`);
        expect(logOf(cluster, node, 'gateway')).toMatch(/^\d{4}-\d\d-\d\dT/);
      }
    }
  });

  test('no private key and no token is in any file', () => expectNoSecretIn(files));

  test("with the portal back, it adds the hub's resources, and still no secret", async () => {
    token = await demo.portal.token('admin');
    const archive = await gather('with-portal.tar.gz');
    expect(parse(archive['hub/clusterset.yaml']).metadata.name).toBe('lab');
    expect(parse(archive['hub/installs.yaml']).map(each => each.metadata.name)).toEqual(
      expect.arrayContaining(['atoll-broker', 'atoll-mesh.east', 'atoll-mesh.west']),
    );
    await expectNoSecretIn(archive);
  });
}
