import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Lets a test's own server on loopback pass for this cluster's API server. */
export async function servingCertificate(lab, cluster) {
  const read = file => readFile(join(lab.dir, 'clusters', cluster, 'credentials', file));
  return { key: await read('server.key'), cert: await read('server.crt') };
}
