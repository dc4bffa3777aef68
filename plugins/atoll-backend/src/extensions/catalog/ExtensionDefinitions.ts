import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  AtollChartsExtensionPoint,
  ExtensionDefinition,
  ExtensionTraits,
} from '@atoll/backstage-plugin-atoll-node';
import { parse } from 'yaml';
import { chartFile } from './readChart';

/** Collects what modules add, before the hub starts. */
export class ExtensionDefinitions implements AtollChartsExtensionPoint {
  readonly #definitions = new Map<string, ExtensionDefinition>();

  addChart(folder: string, traits?: ExtensionTraits): { version: string } {
    const { name, version } = chartFile.parse(
      parse(readFileSync(join(folder, 'Chart.yaml'), 'utf8')),
    );
    this.addExtension({ ...traits, name, source: { folder } });
    return { version };
  }

  addExtension(definition: ExtensionDefinition): void {
    const { name } = definition;
    if (this.#definitions.has(name))
      throw new Error(
        `The chart ${name} is added twice, by atoll.extensions or by a module. Give each chart its own name`,
      );
    this.#definitions.set(name, definition);
  }

  all(): ExtensionDefinition[] {
    for (const { name, dependsOn = [] } of this.#definitions.values()) {
      const unknown = dependsOn.find(each => !this.#definitions.has(each));
      if (unknown)
        throw new Error(`The extension ${name} depends on ${unknown}, which is not in the catalog`);
      this.#refuseCycle([name]);
    }
    return [...this.#definitions.values()].toSorted((a, b) => a.name.localeCompare(b.name));
  }

  #refuseCycle(path: string[]): void {
    for (const next of this.#definitions.get(path.at(-1) ?? '')?.dependsOn ?? []) {
      if (path.includes(next))
        throw new Error(`Extensions depend on each other: ${[...path, next].join(', ')}`);
      this.#refuseCycle([...path, next]);
    }
  }
}
