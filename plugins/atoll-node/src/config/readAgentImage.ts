import { RootConfigService } from '@backstage/backend-plugin-api';

const IMAGE =
  /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*|(:\w[\w.-]*)?@sha256:[0-9a-f]{64})$/;

/** The image that Atoll's own charts run. */
export function readAgentImage(config: RootConfigService): string {
  const image = config.getOptionalString('atoll.agentImage') ?? '';
  if (IMAGE.test(image)) return image;
  throw new Error(
    `atoll.agentImage is "${image}". It must name the image built from @atoll/agent, with a tag or digest, such as registry.example.com/atoll-agent:0.1.0`,
  );
}
