import {
  ImportCandidates,
  projectKind,
  projectNamespaceKind,
} from '@atoll/backstage-plugin-atoll-common';
import { AtollService } from '@atoll/backstage-plugin-atoll-node';
import { createTemplateAction } from '@backstage/plugin-scaffolder-node';
import { examplesOf } from './examplesOf';
import { nameOf, submitResource } from './submitResource';

const id = 'atoll:namespace:import';
const example = { project: 'shop', name: 'legacy', mode: 'observe', quota: { pods: 20 } };

export const createImportNamespaceAction = (
  atoll: AtollService,
  mounted: (link: string) => string,
) =>
  createTemplateAction({
    id,
    description:
      'Takes an existing namespace into a project, and reports what its quota and policy would break.',
    examples: examplesOf('Only observe a namespace at first', {
      id: 'namespace',
      action: id,
      input: example,
    }),
    supportsDryRun: true,
    schema: {
      input: {
        project: z => z.string().describe('Its name or entity reference'),
        name: z => z.string(),
        clusters: z =>
          z.array(z.string()).optional().describe("Default: all of the project's that have it"),
        mode: z => z.enum(['enforce', 'observe']).optional().describe('Default: enforce'),
        quota: z =>
          z
            .record(z.union([z.string(), z.number()]))
            .optional()
            .describe('The quota on each cluster'),
      },
      output: { message: z => z.string().describe('How the namespace stands, and what breaks') },
    },
    async handler(ctx) {
      const { name, mode, quota } = ctx.input;
      const project = nameOf(ctx.input.project);
      const hub = atoll.clientFor(await ctx.getInitiatorCredentials());

      async function whereItIs() {
        const { items } = await hub.view<ImportCandidates>(
          projectKind,
          { name: project },
          'candidates',
        );
        // When the action runs a second time, the namespace is the project's already.
        const own = (await hub.list(projectNamespaceKind, { project })).find(
          each => each.metadata.name === name,
        );
        const found =
          items.find(each => each.name === name)?.clusters ??
          own?.spec.clusters.map(each => each.name);
        if (!found)
          throw new Error(
            `No cluster of project "${project}" has a namespace "${name}" that you may import`,
          );
        return found;
      }
      const names = ctx.input.clusters?.length ? ctx.input.clusters.map(nameOf) : await whereItIs();
      const clusters = names.map(cluster => ({ name: cluster, quota, import: true }));
      const namespace = { metadata: { name, project }, spec: { mode, clusters } };
      ctx.output(
        'message',
        await submitResource(hub, projectNamespaceKind, namespace, ctx, mounted),
      );
    },
  });
