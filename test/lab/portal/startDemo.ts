import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Lab } from '../Lab';
import { freePort } from '../network/freePort';
import { buildPortal } from './buildPortal';
import { Portal } from './Portal';
import { seedExample } from './seedExample';
import { seedPlatform } from './seedPlatform';
import { untilServing } from './untilServing';

const USUAL_PORT = 7007;

export interface StartDemoOptions {
  dir: string;
  lab: Lab | undefined;
  /** Lets the portal start while the lab's clusters do. */
  clustersUp?: Promise<unknown>;
  log: (message: string) => void;
  signal?: AbortSignal;
  /** Merged over the lab's. */
  config?: object;
}

/** Starts the portal. The first start fills it; later ones leave it as its users left it. */
export async function startDemo({
  dir,
  lab,
  clustersUp = Promise.resolve(),
  log,
  signal,
  config,
}: StartDemoOptions): Promise<Portal> {
  await buildPortal(log, signal);
  const portal = new Portal({
    dir: join(dir, 'portal'),
    config,
    port: await freePort(USUAL_PORT),
    labAddress: lab?.mode === 'full' ? lab.hostAddress : undefined,
    agentImage: lab?.agentImage ?? process.env.ATOLL_AGENT_IMAGE ?? 'atoll-agent:0.2.0',
  });
  try {
    log(`Starting the portal, which logs to ${portal.logPath}`);
    await Promise.all([portal.start(), clustersUp.then(() => lab?.startEngines())]);
    const seeded = join(dir, 'portal', 'seeded');
    if (lab && !existsSync(seeded)) {
      log(`Importing the clusters${lab.mode === 'full' ? ', and installing the mesh' : ''}`);
      await seedPlatform(await portal.client('admin'), lab);
      log('Making the example project');
      await seedExample(portal, lab);
      await writeFile(seeded, '');
    }
    await untilServing(portal, lab, log);
    return portal;
  } catch (error) {
    await portal.stop();
    throw error;
  }
}
