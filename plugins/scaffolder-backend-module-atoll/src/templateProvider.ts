import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { packagePath } from '@atoll/backstage-plugin-atoll-node';
import { ANNOTATION_LOCATION, ANNOTATION_ORIGIN_LOCATION, Entity } from '@backstage/catalog-model';
import { EntityProvider } from '@backstage/plugin-catalog-node';
import { parse } from 'yaml';

const LOCATION = 'atoll:templates';
const FOLDER = packagePath('@atoll/backstage-plugin-scaffolder-backend-module-atoll', 'templates');

type Template = Entity & { spec: { output?: { links?: { url?: string }[] } } };

async function readTemplate(file: string, mounted: (link: string) => string) {
  const entity = parse(await readFile(join(FOLDER, file), 'utf8')) as Template;
  entity.metadata.annotations = {
    [ANNOTATION_LOCATION]: LOCATION,
    [ANNOTATION_ORIGIN_LOCATION]: LOCATION,
  };
  for (const link of entity.spec.output?.links ?? []) if (link.url) link.url = mounted(link.url);
  return { entity, locationKey: LOCATION };
}

export const templateProvider = (mounted: (link: string) => string): EntityProvider => ({
  getProviderName: () => 'atoll-templates',
  async connect(connection) {
    const files = await readdir(FOLDER);
    const entities = await Promise.all(files.map(file => readTemplate(file, mounted)));
    await connection.applyMutation({ type: 'full', entities });
  },
});
