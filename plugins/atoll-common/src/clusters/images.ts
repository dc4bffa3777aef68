import { z } from 'zod';
import { dottedName } from '../resources/fields';

export const imageReference = z
  .string()
  .regex(
    /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]*|(:\w[\w.-]*)?@sha256:[0-9a-f]{64})$/,
    'must be an image with a tag or digest, such as registry.example.com/atoll-agent:0.2.0',
  );

/** Where one cluster gets the images of Atoll's charts. */
export const imagesSchema = z.strictObject({
  registry: z
    .string()
    .max(255)
    .regex(
      /^[a-z0-9]([\w.-]*[a-z0-9])?(:\d+)?(\/[a-z0-9][a-z0-9._-]*)*$/,
      'must be a host with an optional port and path, such as mirror.example.com:5000/atoll',
    )
    .optional(),
  pullSecrets: z.array(dottedName).max(20).optional(),
});

export type Images = z.infer<typeof imagesSchema>;

/** A reference's first part is a host if it has a dot or a port, or is `localhost`. */
export function inRegistry(image: string, registry: string | undefined): string {
  if (!registry) return image;
  return `${registry}/${image.replace(/^([^/]*[.:][^/]*|localhost)\//, '')}`;
}

/** The values through which one of Atoll's charts follows a cluster's settings. */
export function imageValues(image: unknown, { registry, pullSecrets }: Images = {}) {
  return {
    ...(typeof image === 'string' && { image: inRegistry(image, registry) }),
    ...(pullSecrets &&
      pullSecrets.length > 0 && { imagePullSecrets: pullSecrets.map(name => ({ name })) }),
  };
}
