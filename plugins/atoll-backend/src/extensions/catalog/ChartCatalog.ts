import { clusterRole, Extension } from '@atoll/backstage-plugin-atoll-common';
import { ExtensionDefinition } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { compareLoose } from 'semver';
import { ChartRow } from '../../store/rows';
import { Store } from '../../store/Store';
import { Helm } from '../Helm';
import { ExtensionDefinitions } from './ExtensionDefinitions';
import { Chart, readChart } from './readChart';
import { readChartFolder } from './readChartFolder';

export type CatalogEntry = Extension['spec'] & { name: string };

function entryOf(definition: ExtensionDefinition, found: Chart[]): CatalogEntry {
  const { name, source, category = 'other', dependsOn = [], conflictsWith = [] } = definition;
  const versions = (definition.versions ?? found).map(({ version, kubernetes }) => {
    const chart = found.find(each => each.version === version);
    if ('folder' in source && !chart) throw new Error(`${source.folder} has no version ${version}`);
    return { version, kubernetes: kubernetes ?? chart?.kubernetes };
  });
  if (!versions.length) throw new Error('it lists no versions');
  return {
    ...{ name, category, dependsOn, conflictsWith },
    description: definition.description ?? found[0]?.description,
    source: 'url' in source ? source.url : "the hub's files",
    installedFor: definition.installedFor,
    roles: definition.roles ?? clusterRole.options,
    versions: versions.toSorted((a, b) => compareLoose(b.version, a.version)),
  };
}

/** The charts on offer. Each version that was seen is stored, so a pinned one outlasts its source. */
export class ChartCatalog {
  readonly #offers = new Map<string, { entry: CatalogEntry; definition: ExtensionDefinition }>();
  readonly #charts = new Map<string, Promise<Chart>>();

  private constructor(
    private readonly helm: Helm,
    private readonly store: Store,
  ) {}

  static async open(definitions: ExtensionDefinitions, helm: Helm, store: Store) {
    const catalog = new ChartCatalog(helm, store);
    for (const definition of definitions.all()) {
      const { name, source } = definition;
      try {
        const found = 'folder' in source ? await readChartFolder(source.folder, name, helm) : [];
        catalog.#offers.set(name, { definition, entry: entryOf(definition, found) });
        for (const { version, archive } of found) await catalog.#keep({ name, version, archive });
      } catch (error) {
        throw new Error(`The extension ${name} cannot be offered: ${messageOf(error)}`, {
          cause: error,
        });
      }
    }
    return catalog;
  }

  find(name: string): CatalogEntry | undefined {
    return this.#offers.get(name)?.entry;
  }

  entries(): CatalogEntry[] {
    return [...this.#offers.values()].map(offer => offer.entry);
  }

  chart(name: string, version: string): Promise<Chart> {
    const key = `${name} ${version}`;
    let chart = this.#charts.get(key);
    if (!chart) {
      chart = this.#load(name, version);
      this.#charts.set(key, chart);
      chart.catch(() => this.#charts.delete(key));
    }
    return chart;
  }

  async #load(name: string, version: string): Promise<Chart> {
    const { entry, definition } = this.#offers.get(name) ?? {};
    let row = await this.store.db<ChartRow>('charts').where({ name, version }).first();
    const isStored = Boolean(row);
    if (!row) {
      if (!definition || 'folder' in definition.source)
        throw new Error(`this hub has no ${name} ${version}`);
      row = {
        name,
        version,
        archive: await this.helm.pull({ chart: name, ...definition.source }, version),
      };
    }
    const chart = await readChart(row.archive);
    if (!isStored) await this.#keep(row);
    const listed = entry?.versions.find(each => each.version === version);
    return {
      ...{ ...chart, name, version },
      kubernetes: listed?.kubernetes ?? chart.kubernetes,
      secretPaths: [
        ...chart.secretPaths,
        ...(definition?.secretValues ?? []).map(path => path.split('.')),
      ],
    };
  }

  async #keep(row: ChartRow): Promise<void> {
    await this.store.db<ChartRow>('charts').insert(row).onConflict(['name', 'version']).merge();
  }
}
