import {
  parseInput,
  projectKind,
  quotaSchema,
  withNamespaceDefault,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import { examplesOf } from './examplesOf';
import { nameOf, submitResource } from './submitResource';

const id = 'atoll:project:create';
const example = {
  name: 'shop',
  owner: 'group:default/team-shop',
  clusters: ['east', 'west'],
  quota: { pods: 50 },
  namespaceDefault: { pods: 10 },
};

export const createProjectAction = (atoll: AtollService) =>
  createTemplateAction({
    id,
    description: 'Creates a project. Only platform admins may.',
    examples: examplesOf('A project on two clusters, with 50 pods on each', {
      id: 'project',
      action: id,
      input: example,
    }),
    supportsDryRun: true,
    schema: {
      input: {
        name: z => z.string(),
        owner: z => z.string().describe('A reference to a group, whose members become its admins'),
        description: z => z.string().optional(),
        clusters: z => z.array(z.string()).describe('Names or entity references'),
        quota: z =>
          z
            .record(z.union([z.string(), z.number()]))
            .optional()
            .describe('The budget on each cluster'),
        namespaceDefault: z =>
          z
            .record(z.union([z.string(), z.number()]))
            .optional()
            .describe('For namespaces that ask for none. Default: a quarter of each budget'),
      },
      output: { message: z => z.string().describe('How the project stands') },
    },
    async handler(ctx) {
      const { name, owner, description, quota = {}, namespaceDefault = {} } = ctx.input;
      const budget = withNamespaceDefault(
        parseInput(quotaSchema, quota),
        parseInput(quotaSchema, namespaceDefault),
      );
      const clusters = ctx.input.clusters.map(ref => ({ name: nameOf(ref), ...budget }));
      const hub = atoll.clientFor(await ctx.getInitiatorCredentials());
      const project = { metadata: { name }, spec: { owner, description, clusters } };
      ctx.output('message', await submitResource(hub, projectKind, project, ctx));
    },
  });
