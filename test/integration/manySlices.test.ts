import { afterAll, beforeAll, expect, it } from 'vitest';
import { openMembers } from './mesh/openMembers';

let east, west, close;

beforeAll(async () => {
  ({ east, west, close } = await openMembers({ exports: 'open' }));
});
afterAll(() => close?.());

it('after a restart with 1,500 slices, changes the last and rewrites no other', async () => {
  const hosts = Array.from({ length: 1500 }, (_, index) => index + 10);
  const put = (host, address = west.address(host)) =>
    west.setEndpoints('wide', [address], { slice: `wide-${host}` });
  const versions = async () =>
    (await east.madeFor('wide')).slices.map(slice => slice.metadata.resourceVersion);
  await west.serve('wide');
  for (let at = 0; at < hosts.length; at += 20) {
    await Promise.all(hosts.slice(at, at + 20).map(host => put(host)));
  }
  await west.write(west.exportOf('wide'));
  await expect.poll(versions, { timeout: 400_000, interval: 2_000 }).toHaveLength(1501);
  const before = new Set(await versions());

  await Promise.all([east.stop(), west.stop()]);
  for (const member of [east, west]) member.start();
  await put(hosts.at(-1), '10.2.200.1');
  await expect.poll(() => east.backends('wide'), { interval: 500 }).toContain('10.2.200.1');
  expect((await versions()).filter(version => !before.has(version))).toHaveLength(1);
}, 600_000);
