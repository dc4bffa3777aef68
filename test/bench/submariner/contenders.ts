import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { AgentProcess } from '../../integration/agent/AgentProcess';
import { installChart, TestBroker } from '../../integration/mesh/TestBroker';
import { freePort } from '../../lab';
import { peerFile } from '../../lab/podNetworks/peerNetworks';
import { openBroker } from './openBroker';

// Each of these starts discovery on both members and DNS on the first, and gives those processes.

export async function startAtoll({ dir, cleanUp }, brokerCluster, members) {
  const bundle = await AgentProcess.bundle(dir);
  const broker = await TestBroker.install(brokerCluster, 'open');
  const start = settings => {
    const agent = new AgentProcess(bundle, settings);
    cleanUp.defer(() => agent.stop());
    return agent.child.pid;
  };
  const agents = [];
  for (const cluster of members) {
    await installChart(cluster, 'atoll-mesh', 'atoll-mesh');
    const { connection } = await broker.join(cluster.name, cluster.podCidr);
    const own = { namespace: broker.namespace, connection };
    agents.push(start({ cluster: cluster.name, local: cluster.connection, broker: own }));
  }
  const dnsPort = await freePort();
  return { agents, dnsPort, dns: start({ local: members[0].connection, dnsPort }) };
}

export async function startLighthouse({ dir, cleanUp }, broker, members) {
  const crds = await readFile(peerFile('lighthouse-crds.yaml'), 'utf8');
  const settingsOf = await openBroker(broker, members, crds);
  const start = (file, cluster, args = []) => {
    const env = { KUBECONFIG: cluster.kubeconfigPath, ...settingsOf(cluster) };
    const output = { file: join(dir, `${file}-${cluster.name}.log`), append: true };
    const child = execa(peerFile(file), args, {
      env,
      reject: false,
      stdout: output,
      stderr: output,
    });
    cleanUp.defer(async () => {
      child.kill();
      await child;
    });
    return child.pid;
  };
  const [dnsPort, corefile] = [await freePort(), join(dir, 'lighthouse.Corefile')];
  await writeFile(corefile, `clusterset.local:${dnsPort} {\n bind 127.0.0.1\n lighthouse\n}\n`);
  return {
    agents: members.map(cluster => start('lighthouse-agent', cluster)),
    dns: start('lighthouse-coredns', members[0], ['-conf', corefile]),
    dnsPort,
  };
}
