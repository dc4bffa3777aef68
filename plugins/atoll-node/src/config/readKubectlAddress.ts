import { API_PREFIX } from '@atoll/backstage-plugin-atoll-common';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface KubectlAddress {
  isEnabled: boolean;
  /** Where `atollctl` signs in. */
  portalUrl: string;
  ca?: string;
  /** Nothing without TLS, since kubectl then sends no credential. */
  serverOf(cluster: string): string | undefined;
}

/** Where kubectl reaches clusters through the hub. */
export function readKubectlAddress(config: RootConfigService): KubectlAddress {
  const portalUrl = config.getString('backend.baseUrl').replace(/\/+$/, '');
  const given = config.getOptionalString('atoll.kubectl.url')?.replace(/\/+$/, '');
  if (given && URL.parse(given)?.protocol !== 'https:')
    throw new Error('atoll.kubectl.url must be an https:// address');
  const url = given ?? portalUrl;
  const isEnabled = config.getOptionalBoolean('atoll.kubectl.enabled') ?? true;
  return {
    isEnabled,
    portalUrl,
    ca: config.getOptionalString('atoll.kubectl.ca'),
    serverOf: cluster =>
      isEnabled && url.startsWith('https:')
        ? `${url}/api/atoll${API_PREFIX}/clusters/${cluster}/kube`
        : undefined,
  };
}
