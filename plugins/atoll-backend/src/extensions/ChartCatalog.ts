import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { AtollChartsExtensionPoint } from '@atoll/backstage-plugin-atoll-node';
import { parse } from 'yaml';
import { z } from 'zod';

export interface Chart {
  name: string;
  version: string;
  directory: string;
  /** Changes with any of its files, so an upgraded hub upgrades its releases. */
  digest: string;
}

const chartFile = z.object({ name: z.string(), version: z.string() });

function digestOf(directory: string): string {
  const hash = createHash('sha256');
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name));
  for (const file of files.sort())
    hash.update(relative(directory, file)).update(readFileSync(file));
  return hash.digest('hex');
}

/** The charts that modules ship. */
export class ChartCatalog implements AtollChartsExtensionPoint {
  readonly #charts = new Map<string, Chart>();

  addChart(directory: string): void {
    const chart = chartFile.parse(parse(readFileSync(join(directory, 'Chart.yaml'), 'utf8')));
    if (this.#charts.has(chart.name)) throw new Error(`The chart ${chart.name} is added twice`);
    this.#charts.set(chart.name, { ...chart, directory, digest: digestOf(directory) });
  }

  find(name: string): Chart | undefined {
    return this.#charts.get(name);
  }

  names(): string[] {
    return [...this.#charts.keys()].sort();
  }
}
