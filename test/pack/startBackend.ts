import { join } from 'node:path';
import { execa } from 'execa';
import { waitFor } from '../lab';

/** Starts a written portal's backend. If it ends before it is ready, `ready` fails with its output. */
export function startBackend(portal: string, url: string, env: NodeJS.ProcessEnv) {
  const cwd = join(portal, 'packages/backend');
  const backend = execa('node', ['index.js'], { cwd, env, reject: false, all: true });
  return {
    ready: Promise.race([
      backend.then(({ all }) => Promise.reject(new Error(all))),
      waitFor('the portal', async () => (await fetch(`${url}/.backstage/health/v1/readiness`)).ok),
    ]),
    async stop() {
      backend.kill();
      await backend;
    },
  };
}
