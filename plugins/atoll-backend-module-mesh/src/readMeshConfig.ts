import { readAgentImage, readDurationMs } from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';

export interface MeshConfig {
  agentImage: string;
  brokerUrl?: string;
  tokenRotationMs: number;
}

export function readMeshConfig(config: RootConfigService): MeshConfig {
  const brokerUrl = config.getOptionalString('atoll.mesh.brokerUrl');
  if (brokerUrl !== undefined && URL.parse(brokerUrl)?.protocol !== 'https:') {
    throw new Error(
      `atoll.mesh.brokerUrl is "${brokerUrl}". It must be the https:// address at which members reach the global cluster's API server`,
    );
  }
  const tokenRotationMs = readDurationMs(config, 'atoll.mesh.tokenRotation', { days: 30 });
  return { agentImage: readAgentImage(config), brokerUrl, tokenRotationMs };
}
