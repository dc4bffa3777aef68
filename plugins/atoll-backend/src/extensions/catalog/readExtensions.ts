import { resolve } from 'node:path';
import {
  asText,
  chartVersion,
  clusterRole,
  dnsLabel,
  extensionCategory,
  parseInput,
} from '@atoll/backstage-plugin-atoll-common';
import { ExtensionDefinition, isKubernetesRange } from '@atoll/backstage-plugin-atoll-node';
import { z } from 'zod';

const name = dnsLabel(53);
const text = asText(z.string().min(1));

const url = z
  .url({ protocol: /^(https?|oci)$/, error: 'must be an https://, http:// or oci:// address' })
  .refine(
    typed => !/^\w+:\/\/[^/]*@/.test(typed),
    'must hold no credentials, since it is shown. Use username and password',
  );

const source = z
  .strictObject({
    url,
    chart: text,
    username: text,
    password: text,
    ca: z.string(),
    plainHttp: z.boolean(),
    folder: text,
  })
  .partial()
  .refine(each => !each.url !== !each.folder, 'needs either url or folder, and not both')
  .refine(each => !each.username === !each.password, 'needs username and password together');

const kubernetes = z
  .string({ error: 'must be a range in quotes, such as ">=1.30"' })
  .refine(isKubernetesRange, 'must be a range, such as ">=1.30 <1.35"');

const extension = z
  .strictObject({
    name,
    description: text.optional(),
    category: extensionCategory.optional(),
    source,
    versions: z
      .array(z.strictObject({ version: chartVersion, kubernetes: kubernetes.optional() }))
      .min(1)
      .optional(),
    roles: z.array(clusterRole).min(1).optional(),
    dependsOn: z.array(name).optional(),
    conflictsWith: z.array(name).optional(),
    secretValues: z.array(text).optional(),
  })
  .refine(each => each.versions ?? !each.source.url, {
    path: ['versions'],
    error: 'must be listed for a source with a url',
  });

const settings = z.object({ atoll: z.object({ extensions: z.array(extension) }) });

export function readExtensions(config: unknown): ExtensionDefinition[] {
  const { extensions } = parseInput(settings, { atoll: { extensions: config ?? [] } }).atoll;
  return extensions.map(({ source: { folder = '', url: address, ...remote }, ...rest }) => ({
    ...rest,
    source: address ? { ...remote, url: address } : { folder: resolve(folder) },
  }));
}
