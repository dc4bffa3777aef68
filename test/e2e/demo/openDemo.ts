import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_CLUSTERS, Lab, runAtollctl, startDemo, TOOLBOX_IMAGE } from '../../lab';

/** What a first `npm start` makes, in a folder of its own. */
export async function openDemo({ beforePortal, clusters = DEFAULT_CLUSTERS } = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'atoll-e2e-'));
  const lab = await Lab.open({ dir: join(dir, 'lab') });
  let portal;
  const close = async () => {
    await portal?.stop();
    await lab.close();
    await rm(dir, { recursive: true, force: true });
  };
  try {
    await Promise.all(clusters.map(spec => lab.addCluster(spec)));
    await beforePortal?.(lab);
    portal = await startDemo({ dir, lab, log: () => {} });
  } catch (error) {
    await close();
    throw error;
  }

  return { ...demoOf(lab, portal), close };
}

export function demoOf(lab, portal) {
  return {
    lab,
    portal,

    atollctl: async (user, args, input) =>
      runAtollctl({ url: portal.url, token: await portal.token(user) }, args, input),

    /** Starts a pod, and returns a function that runs commands in it. */
    async shell(cluster, namespace, name = 'client') {
      const kubectl = (...args) => lab.cluster(cluster).kubectl([`-n${namespace}`, ...args]);
      await kubectl('run', name, `--image=${TOOLBOX_IMAGE}`);
      await kubectl('wait', '--for=condition=Ready', `pod/${name}`, '--timeout=120s');
      return (...command) => kubectl('exec', name, '--', ...command);
    },

    /** A request to one of the portal's plugins. */
    async call(user, path, init = {}) {
      const authorization = `Bearer ${await portal.token(user)}`;
      const headers = { authorization, 'content-type': 'application/json', ...init.headers };
      return fetch(`${portal.url}/api${path}`, { ...init, headers });
    },

    /** The entity as the catalog has it, or nothing. */
    async entity(ref) {
      const response = await this.call('outsider', `/catalog/entities/by-name/${ref}`);
      return response.ok ? response.json() : undefined;
    },
  };
}
