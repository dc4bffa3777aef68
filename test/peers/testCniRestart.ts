import { expect, test } from 'vitest';
import { insideDuring, UNHARMED } from '../e2e/networks/testCalls';

// Each is in its daemon's log once that has programmed the node.
export const CALICO_IS_UP = /Completed first update to dataplane/;
export const FLANNEL_IS_UP = /Running backend/;
export const KINDNET_IS_UP = /Kindnetd started successfully/;

export function testCniRestart(shared, name, isUp) {
  test(`the CNI restarts on the active gateway of ${name}, and nothing is lost`, async () => {
    const { mesh } = shared;
    const [east, west] = ['east-worker-1', 'west-worker-1'].map(mesh.podOn);
    const gateway = mesh[name].node(await mesh.active(mesh[name]));
    let across;
    const inside = await insideDuring(mesh, [gateway.name], async () => {
      across = await east.during(west.ip, async () => {
        await gateway.cni.restart();
        await expect.poll(() => gateway.cni.output()).toMatch(isUp);
      });
    });
    expect([...inside, across]).toMatchObject([UNHARMED, UNHARMED]);
    // There Calico and flannel say which address they take for the node's.
    const annotations = ['get', 'node', gateway.name, '-ojsonpath={.metadata.annotations}'];
    expect(await mesh[name].kubectl(annotations)).not.toMatch(/241\.25[45]\./);
  });
}
