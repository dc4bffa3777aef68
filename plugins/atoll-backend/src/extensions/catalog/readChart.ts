import { Parser } from 'tar';
import { parse } from 'yaml';
import { z } from 'zod';
import { secretPathsIn } from '../../values/secretValues';

const MAX_BYTES = 5 * 2 ** 20;
const FOLLOWS_IMAGES = 'atoll.dev/follows-cluster-images';

export const chartFile = z.object({
  name: z.string(),
  version: z.coerce.string(),
  description: z.coerce.string().nullish(),
  kubeVersion: z.coerce.string().nullish(),
  annotations: z.record(z.string(), z.unknown()).nullish(),
});

export interface Chart {
  name: string;
  version: string;
  archive: Buffer;
  description?: string;
  kubernetes?: string;
  /** It takes `image` and `imagePullSecrets`, which Atoll sets from the cluster's `images`. */
  followsImages: boolean;
  secretPaths: string[][];
}

function topFiles(archive: Buffer): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  return new Promise((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      filter: (path, { size }) =>
        /^[^/]+\/(Chart\.yaml|values\.schema\.json)$/.test(path) && size <= MAX_BYTES,
      onReadEntry: entry =>
        void entry
          .concat()
          .then(
            bytes => files.set(entry.path.replace(/.*\//, ''), new TextDecoder().decode(bytes)),
            reject,
          ),
    });
    // The last entry's bytes are collected in a promise, which settles after the parser ends.
    parser.on('error', reject).on('end', () => setImmediate(resolve, files));
    parser.end(archive);
  });
}

export async function readChart(archive: Buffer): Promise<Chart> {
  if (archive.length > MAX_BYTES) throw new Error('its archive is larger than 5 MiB');
  const files = await topFiles(archive);
  const chart = chartFile.safeParse(parse(files.get('Chart.yaml') ?? '')).data;
  if (!chart) throw new Error('it has no Chart.yaml with a name and a version');
  return {
    name: chart.name,
    version: chart.version,
    archive,
    description: chart.description ?? undefined,
    kubernetes: chart.kubeVersion ?? undefined,
    followsImages: String(chart.annotations?.[FOLLOWS_IMAGES]) === 'true',
    secretPaths: secretPathsIn(JSON.parse(files.get('values.schema.json') ?? '{}')),
  };
}
