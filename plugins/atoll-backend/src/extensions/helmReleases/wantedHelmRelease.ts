import { Cluster, ExtensionInstall, imageValues } from '@atoll/backstage-plugin-atoll-common';
import { hashOf } from '@atoll/kube';
import { CatalogEntry } from '../catalog/ChartCatalog';
import { Chart } from '../catalog/readChart';
import { ExtensionParts } from '../ExtensionParts';
import { newestFor } from '../suitability';
import { mergeValues, referencesIn, revealSome, Values } from '../../values/secretValues';

export interface WantedHelmRelease {
  chart: Chart;
  /** With references in place of the secret ones. */
  values: Values;
  /** It leaves the chart's files out, so a newer hub changes no release by itself. */
  digest: string;
  /** The cluster's version. */
  kubernetes?: string;
}

export async function wantedHelmRelease(
  { catalog, secrets }: ExtensionParts,
  entry: CatalogEntry,
  { spec, status }: ExtensionInstall,
  cluster: Cluster,
): Promise<WantedHelmRelease> {
  const chart = await catalog.chart(
    entry.name,
    spec.version ?? status.pinnedVersion ?? newestFor(entry, [cluster]),
  );
  const given = mergeValues(spec.values, spec.secretValues);
  const values = {
    ...given,
    ...(chart.followsImages && imageValues(given.image, cluster.spec.images)),
  };
  const wereClear = [...referencesIn(values).values()].filter(each =>
    status.wereClear?.includes(hashOf(each)),
  );
  const digest = hashOf([chart.version, revealSome(values, await secrets.read(wereClear))], 32);
  return { chart, values, digest, kubernetes: cluster.status.version };
}
