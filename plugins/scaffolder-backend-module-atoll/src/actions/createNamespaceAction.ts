import { projectKind, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import { examplesOf } from './examplesOf';
import { nameOf, submitResource } from './submitResource';

const id = 'atoll:namespace:create';
const example = { project: 'shop', name: 'shop-web', quota: { pods: 20 } };

export const createNamespaceAction = (atoll: AtollService, mounted: (link: string) => string) =>
  createTemplateAction({
    id,
    description: "Creates a namespace in a project, with its quota and the members' role bindings.",
    examples: examplesOf("A namespace on all of a project's clusters", {
      id: 'namespace',
      action: id,
      input: example,
    }),
    supportsDryRun: true,
    schema: {
      input: {
        project: z => z.string().describe('Its name or entity reference'),
        name: z => z.string(),
        description: z => z.string().optional(),
        labels: z => z.record(z.string()).optional().describe('For the namespace on each cluster'),
        annotations: z =>
          z.record(z.string()).optional().describe('For the namespace on each cluster'),
        clusters: z => z.array(z.string()).optional().describe("Default: all of the project's"),
        quota: z =>
          z
            .record(z.union([z.string(), z.number()]))
            .optional()
            .describe('The quota on each cluster'),
      },
      output: { message: z => z.string().describe('How the namespace stands') },
    },
    async handler(ctx) {
      const { name, description, labels, annotations, quota } = ctx.input;
      const project = nameOf(ctx.input.project);
      const hub = atoll.clientFor(await ctx.getInitiatorCredentials());
      const names = ctx.input.clusters?.length
        ? ctx.input.clusters.map(nameOf)
        : (await hub.get(projectKind, { name: project })).spec.clusters.map(each => each.name);
      const clusters = names.map(cluster => ({ name: cluster, quota }));
      const namespace = {
        metadata: { name, project },
        spec: { description, labels, annotations, clusters },
      };
      ctx.output(
        'message',
        await submitResource(hub, projectNamespaceKind, namespace, ctx, mounted),
      );
    },
  });
