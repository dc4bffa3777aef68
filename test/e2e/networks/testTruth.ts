import {
  clusterSetKind,
  exportedServiceKind,
  extensionInstallKind,
  isReady,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { closePort, stopDns } from '../mesh/faults';
import { NAME } from '../mesh/openMesh';

const SET = [clusterSetKind, { name: 'lab' }];
const AGENTS = [extensionInstallKind, { name: 'atoll-mesh.west' }];
const SERVICE = [exportedServiceKind, { name: 'echo.wires.lab' }];

/** What is broken shows on the set, on its services and in `diagnose`. */
export function testTruth(shared) {
  const complaint = async resource => {
    const live = await shared.mesh.hub.get(...resource);
    return isReady(live) ? 'Ready' : readyCondition(live).message;
  };
  const diagnose = (...args) =>
    shared.demo.atollctl('admin', ['diagnose', ...args]).catch(error => error.message);
  const untilAllReady = () =>
    Promise.all([SET, SERVICE].map(each => untilReady(shared.mesh.hub, ...each)));

  test.each(['east-worker-1', 'west-worker-1'])('UDP 4800 is closed on %s', async node => {
    await untilAllReady();
    const open = await closePort(shared.mesh.podOn(node).cluster, node, 4800);
    const named = new RegExp(`${node} cannot reach other clusters\\. UDP 4800`);
    try {
      await expect.poll(() => complaint(SET)).toMatch(named);
      await expect.poll(() => complaint(SERVICE)).toMatch(named);
      expect((await shared.mesh.status(shared.mesh.podOn(node).cluster)).problem).toMatch(named);
      expect(await diagnose()).toMatch(named);
      expect(await diagnose('--service', NAME, '--from', 'east')).toMatch(named);
    } finally {
      await open();
    }
    await untilAllReady();
  });

  test("a worker's firewall forwards nothing into the mesh", async () => {
    const nft = script => shared.mesh.east.exec('east-worker-1', ['nft', script]);
    await nft(
      'table inet wall { chain out { type filter hook forward priority 10; oifname "atoll-vx" reject; }; }',
    );
    try {
      await expect.poll(() => complaint(SET)).toMatch(/east-worker-1 cannot reach.*must forward/);
    } finally {
      await nft('delete table inet wall');
    }
    await untilAllReady();
  });

  test('UDP 4803 is closed on a worker', async () => {
    const open = await closePort(shared.mesh.east, 'east-worker-1', 4803);
    try {
      await expect.poll(() => complaint(SET)).toMatch(/hears nothing from east-worker-1.*UDP 4803/);
    } finally {
      await open();
    }
    await untilAllReady();
  });

  test('the DNS pods are dead', async () => {
    const revive = await stopDns(shared.mesh.east);
    try {
      await expect.poll(() => complaint(SET)).toMatch(/east: .*(DNS|atoll-dns)/);
      await expect.poll(() => complaint(SERVICE)).toContain('east: DNS: ');
    } finally {
      await revive();
    }
    await untilAllReady();
  });

  test('a worker that has lost power stops counting once Kubernetes knows', async () => {
    const { west, podOn } = shared.mesh;
    const node = 'west-worker-1';
    const kubectl = line => west.kubectl(line.split(' '));
    const unavailable = () =>
      kubectl(
        'get daemonset atoll-route-agent -natoll-mesh -ojsonpath={.status.numberUnavailable}',
      );
    // Kubernetes would take five minutes to move the Deployments' pods.
    await kubectl(`drain ${node} --pod-selector=pod-template-hash --delete-emptydir-data`);
    await west.stopNode(node);
    try {
      await expect.poll(() => complaint(SET)).toContain(`hears nothing from ${node}`);
      await expect.poll(unavailable, { timeout: 120_000 }).toBe('1');
      await expect
        .poll(() => Promise.all([SET, AGENTS].map(complaint)))
        .toEqual(['Ready', 'Ready']);
    } finally {
      await west.startNode(node);
      await kubectl(`uncordon ${node}`);
    }
    await expect.poll(unavailable).toBe('');
    await podOn(node).untilReady();
    await untilAllReady();
  });
}
