import { dirname, join } from 'node:path';
import { KubeClient } from '@atoll/kube';
import { freePort } from '../../lab';
import { Daemon, DIES_WITH_PARENT } from '../../lab/processes/Daemon';

/** A stand-in for the network before an API server. It listens on loopback. */
export class Relay {
  static async before(cluster) {
    const [port, dir] = [await freePort(), dirname(cluster.kubeconfigPath)];
    const daemon = new Daemon({
      command: [
        ...[...DIES_WITH_PARENT, process.execPath, join(import.meta.dirname, 'serveRelay.mjs')],
        ...[`${port}`, cluster.server, join(dir, 'credentials')],
      ],
      logPath: join(dir, 'relay.log'),
    });
    const connection = {
      ...cluster.connection,
      server: `https://127.0.0.1:${port}`,
      serverName: 'kubernetes',
    };
    const client = new KubeClient(connection);
    await daemon.until('the relay', () => client.request('GET', '/version'));
    client.close();
    return Object.assign(new Relay(), { daemon, connection });
  }

  /** Connections stay open, and nothing answers. What was sent meanwhile arrives after `heal`. */
  partition() {
    process.kill(this.daemon.pid, 'SIGSTOP');
  }

  heal() {
    process.kill(this.daemon.pid, 'SIGCONT');
  }

  expireWatches() {
    process.kill(this.daemon.pid, 'SIGUSR2');
  }

  stop() {
    return this.daemon.stop();
  }
}
