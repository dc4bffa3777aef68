import { setTimeout as delay } from 'node:timers/promises';
import { API_PREFIX, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import {
  AuthService,
  BackstageCredentials,
  DiscoveryService,
  LoggerService,
} from '@backstage/backend-plugin-api';
import { ANNOTATION_KUBERNETES_AUTH_PROVIDER } from '@backstage/plugin-kubernetes-common';
import { ClusterDetails, KubernetesClustersSupplier } from '@backstage/plugin-kubernetes-node';

const PATIENCE_MS = 3_000;

/**
 * The clusters that the signed-in user may see. Each one's address is Atoll's read-only proxy, and
 * its token only stands for that user there: the Kubernetes plugin gets no cluster's credential.
 */
export class AtollClustersSupplier implements KubernetesClustersSupplier {
  constructor(
    private readonly options: {
      atoll: AtollService;
      auth: AuthService;
      discovery: DiscoveryService;
      logger?: LoggerService;
      /** Its clusters come first, and keep their names. */
      others?: KubernetesClustersSupplier;
    },
  ) {}

  async getClusters({
    credentials,
  }: {
    credentials: BackstageCredentials;
  }): Promise<ClusterDetails[]> {
    const { auth, logger } = this.options;
    const others = (await this.options.others?.getClusters({ credentials })) ?? [];
    if (!auth.isPrincipal(credentials, 'user')) return others;

    // One call serves all of the plugin's clusters, so trouble in Atoll must not fail it or delay it.
    const late = delay(PATIENCE_MS, undefined, { ref: false }).then(() =>
      Promise.reject(new Error('It did not answer in time')),
    );
    const own = await Promise.race([this.#own(credentials), late]).catch((error: unknown) => {
      logger?.warn(`Atoll's clusters are left out: ${String(error)}`);
      return [];
    });
    return [...others, ...own.filter(({ name }) => !others.some(other => other.name === name))];
  }

  async #own(credentials: BackstageCredentials): Promise<ClusterDetails[]> {
    const { atoll, auth, discovery } = this.options;
    const clusters = await atoll.clientFor(credentials).list(clusterKind);
    const base = await discovery.getBaseUrl('atoll');
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: credentials,
      targetPluginId: 'atoll',
    });
    return clusters
      .filter(({ status }) => status.capabilities?.includes('projects'))
      .map(({ metadata: { name } }) => ({
        name,
        url: `${base}${API_PREFIX}/clusters/${name}/proxy`,
        authMetadata: {
          [ANNOTATION_KUBERNETES_AUTH_PROVIDER]: 'serviceAccount',
          serviceAccountToken: token,
        },
        skipMetricsLookup: true,
        // Else the plugin asks for the portal's custom resources, which the proxy refuses.
        customResources: [],
      }));
  }
}
