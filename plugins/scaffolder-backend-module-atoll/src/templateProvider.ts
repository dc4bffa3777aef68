import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { resolvePackagePath } from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION, ANNOTATION_ORIGIN_LOCATION, Entity } from '@backstage/catalog-model';
import { EntityProvider } from '@backstage/plugin-catalog-node';
import { parse } from 'yaml';

const LOCATION = 'atoll:templates';
const FOLDER = resolvePackagePath(
  '@atoll/backstage-plugin-scaffolder-backend-module-atoll',
  'templates',
);

async function readTemplate(file: string) {
  const entity = parse(await readFile(join(FOLDER, file), 'utf8')) as Entity;
  entity.metadata.annotations = {
    [ANNOTATION_LOCATION]: LOCATION,
    [ANNOTATION_ORIGIN_LOCATION]: LOCATION,
  };
  return { entity, locationKey: LOCATION };
}

export const templateProvider: EntityProvider = {
  getProviderName: () => 'atoll-templates',
  async connect(connection) {
    const entities = await Promise.all((await readdir(FOLDER)).map(readTemplate));
    await connection.applyMutation({ type: 'full', entities });
  },
};
