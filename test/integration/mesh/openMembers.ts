import { openApiOnlyLab } from '../openApiOnlyLab';
import { installChart, TestBroker } from './TestBroker';
import { TestMember } from './TestMember';

/** Two members with running agents and the namespace `shop`. The broker is on `west`. */
export async function openMembers({ exports = 'approval', beforeChart } = {}) {
  const { lab, discard } = await openApiOnlyLab();
  const clusters = await Promise.all([
    lab.addCluster({ name: 'east', podCidr: '10.1.0.0/16' }),
    lab.addCluster({ name: 'west', podCidr: '10.2.0.0/16' }),
  ]);
  const broker = await TestBroker.install(clusters[1], exports);
  const [east, west] = await Promise.all(
    clusters.map(async cluster => {
      const member = new TestMember(cluster, 'shop');
      await beforeChart?.(cluster);
      await installChart(cluster, 'atoll-mesh', 'atoll-mesh');
      await member.createNamespace();
      const client = await broker.join(cluster.name, cluster.podCidr);
      return (await member.connect({ namespace: broker.namespace, client })).start();
    }),
  );
  await Promise.all([east.untilReady(), west.untilReady()]);
  const close = () => Promise.all([east.stop(), west.stop()]).finally(discard);
  return { broker, east, west, close };
}
