import { Extension } from '@atoll/backstage-plugin-atoll-common';
import { createExtensionPoint } from '@backstage/backend-plugin-api';

export interface RemoteSource {
  /** An `oci://` address of the chart itself, or the `http(s)://` address of a chart repository. */
  url: string;
  /** The chart's name in a repository. Default: the extension's. */
  chart?: string;
  username?: string;
  password?: string;
  /** The PEM certificate of a private authority. */
  ca?: string;
  /** For a registry without TLS. */
  plainHttp?: boolean;
}

export type ExtensionTraits = Partial<
  Pick<
    Extension['spec'],
    'description' | 'category' | 'roles' | 'dependsOn' | 'conflictsWith' | 'installedFor'
  >
> & {
  /** Paths of values that are secret even under `values`, such as `auth.password`. */
  secretValues?: string[];
};

export interface ExtensionDefinition extends ExtensionTraits {
  name: string;
  /** A folder is a chart, or contains versions of it as archives or folders. */
  source: RemoteSource | { folder: string };
  /** Required for a remote source. A Kubernetes range given here replaces the chart's `kubeVersion`. */
  versions?: Extension['spec']['versions'];
}

export interface AtollChartsExtensionPoint {
  /** Adds the chart in this folder to the catalog, by the name in its `Chart.yaml`. */
  addChart(directory: string, traits?: ExtensionTraits): { version: string };
  addExtension(definition: ExtensionDefinition): void;
}

export const atollChartsExtensionPoint = createExtensionPoint<AtollChartsExtensionPoint>({
  id: 'atoll.charts',
});
