import { globSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { waitFor } from '../processes/waitFor';
import { diskOf } from './bootCommands';

// The first form is that of cgroup v2, the second that of v1.
const PARENTS = '/sys/fs/cgroup/{k8s.io,*/k8s.io}';
const CONTAINERS = 'containerd/io.containerd.runtime.v2.task/k8s.io/*';

/** Cgroups are all that a stopped node leaves in the kernel. They are named as its containers. */
export async function removeCgroups(nodeDir: string): Promise<void> {
  const containers = globSync(CONTAINERS, { cwd: diskOf(nodeDir) });
  if (containers.length === 0) return;
  for (const parent of globSync(PARENTS)) {
    for (const container of containers) {
      const cgroup = join(parent, basename(container));
      await waitFor(`${cgroup} to be empty`, () => remove(cgroup));
    }
    // It stays while another node has containers.
    await remove(parent);
  }
}

function remove(cgroup: string): Promise<boolean> {
  return rmdir(cgroup).then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code === 'ENOENT',
  );
}
