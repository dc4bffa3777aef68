import {
  clusterSetKind,
  exportedServiceKind,
  isReady,
  readyCondition,
} from '@atoll/backstage-plugin-atoll-common';
import { expect, test } from 'vitest';
import { untilReady } from '../../lab';
import { closePort, stopDns } from '../mesh/faults';
import { NAME } from '../mesh/openMesh';

const SET = [clusterSetKind, { name: 'lab' }];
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
    const named = new RegExp(`No other member answers ${node}\\. UDP 4800`);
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
      await expect.poll(() => complaint(SET)).toMatch(/answers east-worker-1.*must forward/);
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
}
