import { expect, test } from 'vitest';
import { createNamespace, exportService } from '../e2e/demo/exportService';
import { echoService } from '../e2e/mesh/openMesh';
import { TestPod } from '../e2e/mesh/TestPod';

/** `east` must enforce NetworkPolicy. */
export function testIsolation(shared) {
  test('networkIsolation blocks a stranger, and admits a granted export until it is revoked', async () => {
    const { demo, mesh } = shared;
    const [neighbour, remote] = ['east-worker-1', 'west-worker-1'].map(mesh.podOn);
    await createNamespace(demo, 'vault', 'vault', {
      clusters: [{ name: 'east' }],
      policy: { networkIsolation: true },
    });
    const [server, insider] = await Promise.all(
      ['east-worker-1', 'east-gateway-1'].map(node =>
        TestPod.start(mesh.east, node, { namespace: 'vault' }),
      ),
    );
    await expect.poll(() => insider.seenBy(server.ip)).toBe(insider.ip);
    // A chain that drops by default makes Atoll add its own rules, which must not get around a policy.
    const forward = (...args) => mesh.east.exec(server.node, ['iptables', ...args]);
    await forward('--policy', 'FORWARD', 'DROP');
    await expect.poll(() => forward('--list-rules', 'FORWARD')).toContain('-i atoll-+ -j ACCEPT');
    expect(await Promise.all([neighbour, remote].map(pod => pod.seenBy(server.ip)))).toEqual([
      '',
      '',
    ]);

    const service = JSON.parse(echoService('safe'));
    service.metadata.namespace = 'vault';
    await mesh.east.kubectl(['apply', '-f-'], { input: JSON.stringify(service) });
    const request = {
      namespace: 'vault',
      service: 'safe',
      clusters: ['east'],
      consumers: ['west'],
    };
    await exportService(demo, 'vault', request);
    await expect.poll(() => remote.seenBy('safe.vault.svc.clusterset.local')).toBe(remote.ip);
    expect(await remote.seenBy(server.ip)).toBe(remote.ip);
    expect(await neighbour.seenBy(server.ip)).toBe('');
    await expect(
      remote.sh(`socat -u /dev/null TCP:${server.ip}:5201,connect-timeout=2`),
    ).rejects.toThrow();

    await demo.atollctl('owner', ['revoke', 'safe', '-p', 'vault']);
    await expect.poll(() => remote.seenBy(server.ip)).toBe('');
    await mesh.east.kubectl(['delete', 'pods', '--all', '-nvault']);
  });
}
