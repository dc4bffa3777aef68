import { accessRequestKind, defaultAccessName } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import { examplesOf } from './examplesOf';
import { nameOf, submitResource } from './submitResource';

const id = 'atoll:access:request';
const example = {
  project: 'billing',
  service: 'api.shop-web',
  clusters: ['east'],
  reason: 'Invoices need the orders',
};

export const createAccessRequestAction = (atoll: AtollService) =>
  createTemplateAction({
    id,
    description:
      "Asks a service's owners to let a project call it. It does not wait for the approval.",
    examples: examplesOf("Ask to call another team's service", {
      id: 'request',
      action: id,
      input: example,
    }),
    supportsDryRun: true,
    schema: {
      input: {
        project: z => z.string().describe("The caller's name or entity reference"),
        name: z =>
          z.string().optional().describe("The request's name. Default: <service>-<namespace>"),
        service: z => z.string().describe('As <service>.<namespace>, or its whole DNS name'),
        clusters: z => z.array(z.string()).describe('Where the project calls from'),
        reason: z => z.string(),
        expiresAt: z => z.string().optional().describe('Such as 2030-01-31T12:00:00Z'),
      },
      output: {
        message: z => z.string().describe('How the request stands'),
        name: z => z.string().describe("The request's name"),
      },
    },
    async handler(ctx) {
      const { project, clusters, name = defaultAccessName(ctx.input.service), ...rest } = ctx.input;
      const request = {
        metadata: { name, project: nameOf(project) },
        spec: { ...rest, clusters: clusters.map(nameOf) },
      };
      const hub = atoll.clientFor(await ctx.getInitiatorCredentials());
      ctx.output('message', await submitResource(hub, accessRequestKind, request, ctx));
      ctx.output('name', name);
    },
  });
