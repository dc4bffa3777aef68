import { Cluster, ExtensionInstall, imageValues } from '@atoll/backstage-plugin-atoll-common';
import { hashOf } from '@atoll/kube';
import { CatalogEntry, ChartCatalog } from '../catalog/ChartCatalog';
import { Chart } from '../catalog/readChart';
import { newestFor } from '../suitability';
import { mergeValues, Values } from '../values/secretValues';

export interface WantedRelease {
  chart: Chart;
  /** With references in place of the secret ones. */
  values: Values;
  /** It leaves the chart's files out, so a newer hub changes no release by itself. */
  digest: string;
}

export async function wantedRelease(
  catalog: ChartCatalog,
  entry: CatalogEntry,
  { spec, status }: ExtensionInstall,
  cluster: Cluster,
): Promise<WantedRelease> {
  const chart = await catalog.chart(
    entry.name,
    spec.version ?? status.pinnedVersion ?? newestFor(entry, [cluster]),
  );
  const given = mergeValues(spec.values, spec.secretValues);
  const values = {
    ...given,
    ...(chart.followsImages && imageValues(given.image, cluster.spec.images)),
  };
  return { chart, values, digest: hashOf([chart.version, values], 32) };
}
