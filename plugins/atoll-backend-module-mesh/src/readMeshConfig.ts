import {
  readAgentImage,
  readDurationMs,
  readPlatformNamespaces,
} from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface MeshConfig {
  /** What this hub came with. */
  newestAgents: { version: string; image: string };
  brokerVersion: string;
  brokerUrl?: string;
  tokenRotationMs: number;
  platformNamespaces: string[];
  expiryWarningMs: number;
}

export function readMeshConfig(
  config: RootConfigService,
  chartVersions: { broker: string; mesh: string },
): MeshConfig {
  const brokerUrl = config.getOptionalString('atoll.mesh.brokerUrl');
  if (brokerUrl !== undefined && URL.parse(brokerUrl)?.protocol !== 'https:') {
    throw new Error(
      `atoll.mesh.brokerUrl is "${brokerUrl}". It must be the https:// address at which members reach the global cluster's API server`,
    );
  }
  const tokenRotationMs = readDurationMs(config, 'atoll.mesh.tokenRotation', { days: 30 });
  const newestAgents = { version: chartVersions.mesh, image: readAgentImage(config) };
  return {
    newestAgents,
    brokerVersion: chartVersions.broker,
    brokerUrl,
    tokenRotationMs,
    platformNamespaces: readPlatformNamespaces(config),
    expiryWarningMs: readDurationMs(config, 'atoll.governance.expiryWarning', { days: 3 }),
  };
}
