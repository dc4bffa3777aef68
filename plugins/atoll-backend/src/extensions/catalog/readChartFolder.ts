import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@atoll/kube';
import { Helm } from '../Helm';
import { Chart, readChart } from './readChart';

const isChart = (folder: string) => existsSync(join(folder, 'Chart.yaml'));

/** The folder's own chart, or else those of that name among its archives and folders. */
export async function readChartFolder(folder: string, name: string, helm: Helm): Promise<Chart[]> {
  async function read(path: string) {
    try {
      return await readChart(await (isChart(path) ? helm.package(path) : readFile(path)));
    } catch (error) {
      throw new Error(`${path} is no usable chart: ${messageOf(error)}`, { cause: error });
    }
  }

  if (isChart(folder)) return [await read(folder)];
  const paths = (await readdir(folder)).map(entry => join(folder, entry));
  const charts = await Promise.all(
    paths.filter(path => path.endsWith('.tgz') || isChart(path)).map(read),
  );
  const named = charts.filter(chart => chart.name === name);
  if (!named.length) throw new Error(`${folder} holds no chart named ${name}`);
  return named;
}
