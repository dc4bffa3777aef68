import { Cluster, refuse, ReleaseSpec } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { mergeValues } from '../values/secretValues';
import { takeSecretsOut } from '../values/takeSecretsOut';
import { withSecrets } from '../values/withSecrets';
import { CatalogEntry, ChartCatalog } from './catalog/ChartCatalog';
import { Chart } from './catalog/readChart';
import { ExtensionParts } from './ExtensionParts';
import { newestFor } from './suitability';

const SCHEMA_ERRORS = /values don't meet the specifications of the schema.*?:\n(.*)/s;

interface Previous {
  spec: ReleaseSpec;
  status: { pinnedVersion?: string };
}

export function requireEntry(catalog: ChartCatalog, extension: string): CatalogEntry {
  const known = catalog
    .entries()
    .map(entry => entry.name)
    .join(', ');
  return (
    catalog.find(extension) ??
    refuse('spec.extension', `this hub has no chart "${extension}". It has: ${known || 'none'}`)
  );
}

export function refuseChanges<Spec>(
  spec: Spec,
  previous: { spec: Spec; kind: string } | undefined,
  fields: (keyof Spec & string)[],
): void {
  const changed = fields.find(field => previous && previous.spec[field] !== spec[field]);
  if (changed) refuse(`spec.${changed}`, `cannot change. Make another ${previous?.kind}`);
}

async function chartFor(
  catalog: ChartCatalog,
  spec: ReleaseSpec,
  previous: Previous | undefined,
  clusters: Cluster[],
): Promise<Chart> {
  const entry = requireEntry(catalog, spec.extension);
  const kept = previous?.spec.extension === spec.extension ? previous : undefined;
  const version = spec.version ?? kept?.status.pinnedVersion ?? newestFor(entry, clusters);
  const offered = entry.versions.map(each => each.version);
  if (![...offered, kept?.spec.version, kept?.status.pinnedVersion].includes(version)) {
    refuse(
      'spec.version',
      `this hub has no ${entry.name} ${version}. It has: ${offered.join(', ')}`,
    );
  }
  return catalog
    .chart(entry.name, version)
    .catch((error: unknown) =>
      refuse('spec.extension', `${entry.name} ${version} cannot be read: ${messageOf(error)}`),
    );
}

/** Checks a person's values against the chart's schema, and takes the secret ones out. */
export async function precheckHelmRelease<Spec extends ReleaseSpec>(
  parts: ExtensionParts,
  given: Spec,
  previous: Previous | undefined,
  clusters: Cluster[],
  valuesOn = (spec: Spec) => spec.values,
) {
  const chart = await chartFor(parts.catalog, given, previous, clusters);
  const { spec, secrets } = await takeSecretsOut(parts.secrets, given, {
    previous: mergeValues(previous?.spec.values ?? {}, previous?.spec.secretValues),
    secretPaths: chart.secretPaths,
  });

  await withSecrets(
    parts.secrets,
    mergeValues(valuesOn(spec), spec.secretValues),
    // Any other error may come from rendering without a cluster, and is for the install to report.
    values =>
      parts.helm
        .template({ name: chart.name, namespace: spec.namespace }, chart.archive, values)
        .catch((error: unknown) => {
          const causes = SCHEMA_ERRORS.exec(messageOf(error))?.[1]
            ?.trim()
            .replace(/\s*\n\s*(?:- (?:at '': )?)?/g, '; ')
            .replaceAll(':;', ':');
          if (causes) throw new Error(`must meet the chart's schema: ${causes}`);
        }),
    secrets,
  ).catch((error: unknown) => refuse('spec.values', messageOf(error)));
  return { chart, spec, secrets };
}
