import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KubeClient } from '@atoll/kube';
import { execa } from 'execa';
import { freePort } from '../../lab';
import { Daemon, DIES_WITH_PARENT } from '../../lab/processes/Daemon';

export async function startSimulated(dir) {
  const [port, key, certificate] = [
    await freePort(),
    join(dir, 'simulated.key'),
    join(dir, 'simulated.crt'),
  ];
  await execa('openssl', [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=simulated -addext subjectAltName=IP:127.0.0.1'.split(
      ' ',
    ),
    ...['-keyout', key, '-out', certificate],
  ]);
  const daemon = new Daemon({
    command: [
      ...DIES_WITH_PARENT,
      process.execPath,
      '--max-old-space-size=8192',
      `--import=${import.meta.resolve('tsx')}`,
      join(import.meta.dirname, 'serveSimulated.ts'),
      `${port}`,
      key,
      certificate,
    ],
    logPath: join(dir, 'simulated.log'),
  });
  const ca = await readFile(certificate, 'utf8');
  const connectionOf = name => ({ server: `https://127.0.0.1:${port}/${name}`, ca, token: 'any' });
  const client = new KubeClient(connectionOf(''));
  const control = (body = {}) => client.request('POST', '/control', { body });
  await daemon.until('the simulated API servers', control);
  return {
    connectionOf,
    control,
    read: (cluster, path) => client.request('GET', `/${cluster}${path}`),
    create: (cluster, path, body) => client.request('POST', `/${cluster}${path}`, { body }),
    async stop() {
      client.close();
      await daemon.stop();
    },
  };
}
