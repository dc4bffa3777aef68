import { imageReference } from '@atoll/backstage-plugin-atoll-common';
import { RootConfigService } from '@backstage/backend-plugin-api';

/** The image that Atoll's own charts run. */
export function readAgentImage(config: RootConfigService): string {
  const image = config.getOptionalString('atoll.agentImage') ?? '';
  if (imageReference.safeParse(image).success) return image;
  throw new Error(
    `atoll.agentImage is "${image}". It must name the image built from @atoll/agent, with a tag or digest, such as registry.example.com/atoll-agent:0.2.0`,
  );
}
