import { Project, Quota } from '@atoll/backstage-plugin-atoll-common';
import { ClusterTask } from '@atoll/backstage-plugin-atoll-node';
import { ImportPreview, previewImport } from './previewImport';

const INTERVAL_MS = 60_000;

interface PreviewOrder {
  name: string;
  project: Pick<Project, 'spec'>;
  quota: Quota;
}

/** Keeps the preview of a namespace that is only observed up to date. */
export const previewImportTask: ClusterTask<PreviewOrder, ImportPreview> = {
  name: 'preview-import',
  run: async ({ name, project, quota }, context) => ({
    output: await previewImport(await context.client(), name, project, quota),
    requeueAfterMs: INTERVAL_MS,
  }),
};
