import { RootConfigService } from '@backstage/backend-plugin-api';

export interface MeshConfig {
  agentImage: string;
  brokerUrl?: string;
}

const IMAGE =
  /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*|(:\w[\w.-]*)?@sha256:[0-9a-f]{64})$/;

export function readMeshConfig(config: RootConfigService): MeshConfig {
  const agentImage = config.getOptionalString('atoll.mesh.agentImage') ?? '';
  if (!IMAGE.test(agentImage)) {
    throw new Error(
      `atoll.mesh.agentImage is "${agentImage}". It must name the image built from @atoll/agent, with a tag or digest, such as registry.example.com/atoll-agent:0.1.0`,
    );
  }
  const brokerUrl = config.getOptionalString('atoll.mesh.brokerUrl');
  if (brokerUrl !== undefined && URL.parse(brokerUrl)?.protocol !== 'https:') {
    throw new Error(
      `atoll.mesh.brokerUrl is "${brokerUrl}". It must be the https:// address at which members reach the global cluster's API server`,
    );
  }
  return { agentImage, brokerUrl };
}
