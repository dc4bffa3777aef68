import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { builtinTypes, KubeClient, readSecretKey } from '@atoll/kube';
import { HelmReleaseRecord } from './helmReleaseRecords';
/** What Atoll needs of a revision, as Helm has kept it since version 3. */
export interface StoredHelmRelease {
  manifest?: string;
  hooks?: { manifest: string }[];
  apply_method?: 'ssa' | 'csa';
}

const MAX_BYTES = 64 * 2 ** 20;

export async function readStored(
  { secret }: HelmReleaseRecord,
  client: KubeClient,
): Promise<StoredHelmRelease> {
  const packed = readSecretKey(await client.get(builtinTypes.secret, secret.metadata), 'release');
  if (!packed) throw new Error(`Helm's record ${secret.metadata.name} is gone`);
  const json = await promisify(gunzip)(Buffer.from(packed, 'base64'), {
    maxOutputLength: MAX_BYTES,
  });
  try {
    return JSON.parse(json.toString()) as StoredHelmRelease;
  } catch {
    // The parser would quote the release's values.
    throw new Error(`Helm's record ${secret.metadata.name} is damaged`);
  }
}

export async function writeStored(
  { secret }: HelmReleaseRecord,
  stored: StoredHelmRelease,
  client: KubeClient,
) {
  const packed = (await promisify(gzip)(JSON.stringify(stored))).toString('base64');
  await client.mergePatch(secret, { data: { release: Buffer.from(packed).toString('base64') } });
}
