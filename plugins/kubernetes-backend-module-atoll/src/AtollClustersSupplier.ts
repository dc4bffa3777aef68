import { API_PREFIX, clusterKind } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { AuthService, BackstageCredentials, DiscoveryService } from '@backstage/backend-plugin-api';
import { ANNOTATION_KUBERNETES_AUTH_PROVIDER } from '@backstage/plugin-kubernetes-common';
import { ClusterDetails, KubernetesClustersSupplier } from '@backstage/plugin-kubernetes-node';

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
      /** Its clusters come first, and keep their names. */
      others?: KubernetesClustersSupplier;
    },
  ) {}

  async getClusters({
    credentials,
  }: {
    credentials: BackstageCredentials;
  }): Promise<ClusterDetails[]> {
    const { atoll, auth, discovery } = this.options;
    const others = (await this.options.others?.getClusters({ credentials })) ?? [];
    if (!auth.isPrincipal(credentials, 'user')) return others;

    const clusters = await atoll.clientFor(credentials).list(clusterKind);
    const base = await discovery.getBaseUrl('atoll');
    const { token } = await auth.getPluginRequestToken({
      onBehalfOf: credentials,
      targetPluginId: 'atoll',
    });
    const own = clusters
      .filter(({ status }) => status.capabilities?.includes('projects'))
      .filter(({ metadata }) => !others.some(other => other.name === metadata.name))
      .map(({ metadata: { name } }) => ({
        name,
        url: `${base}${API_PREFIX}/clusters/${name}/proxy`,
        authMetadata: {
          [ANNOTATION_KUBERNETES_AUTH_PROVIDER]: 'serviceAccount',
          serviceAccountToken: token,
        },
        skipMetricsLookup: true,
      }));
    return [...others, ...own];
  }
}
