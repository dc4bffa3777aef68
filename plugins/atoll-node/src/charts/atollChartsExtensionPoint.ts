import { createExtensionPoint } from '@backstage/backend-plugin-api';

export interface AtollChartsExtensionPoint {
  /** Lets an `ExtensionInstall` name the chart in this folder, by the name in its `Chart.yaml`. */
  addChart(directory: string): void;
}

export const atollChartsExtensionPoint = createExtensionPoint<AtollChartsExtensionPoint>({
  id: 'atoll.charts',
});
