import { dnsNameOf, exportRequestKind } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import { examplesOf } from './examplesOf';
import { nameOf, submitResource } from './submitResource';

const id = 'atoll:export:request';
const example = {
  project: 'shop',
  namespace: 'shop-web',
  service: 'api',
  clusters: ['west'],
  reason: 'Checkout runs in east',
};

export const createExportRequestAction = (atoll: AtollService) =>
  createTemplateAction({
    id,
    description: 'Asks to export a service to its cluster set. It does not wait for the approval.',
    examples: examplesOf('Export a service from one cluster to the whole set', {
      id: 'request',
      action: id,
      input: example,
    }),
    supportsDryRun: true,
    schema: {
      input: {
        project: z => z.string().describe('Its name or entity reference'),
        name: z => z.string().optional().describe("The request's name. Default: the service's"),
        namespace: z => z.string(),
        service: z => z.string(),
        clusters: z => z.array(z.string()).describe('Where it is exported from'),
        consumers: z => z.array(z.string()).optional().describe('Default: the whole set'),
        projects: z =>
          z
            .array(z.string())
            .optional()
            .describe('Who may call it. Empty or left out: every team on the consumers'),
        reason: z => z.string(),
        expiresAt: z => z.string().optional().describe('Such as 2030-01-31T12:00:00Z'),
      },
      output: {
        message: z => z.string().describe('How the request stands'),
        dnsName: z => z.string().describe('What the service is called once it is approved'),
      },
    },
    async handler(ctx) {
      const { project, name, clusters, consumers, projects, ...rest } = ctx.input;
      const request = {
        metadata: { name: name ?? rest.service, project: nameOf(project) },
        spec: {
          ...rest,
          clusters: clusters.map(nameOf),
          consumers: consumers?.length ? consumers.map(nameOf) : undefined,
          projects: projects?.length ? projects.map(nameOf) : undefined,
        },
      };
      const hub = atoll.clientFor(await ctx.getInitiatorCredentials());
      ctx.output('message', await submitResource(hub, exportRequestKind, request, ctx));
      ctx.output('dnsName', dnsNameOf(rest));
    },
  });
