import { RootConfigService } from '@backstage/backend-plugin-api';
import { z } from 'zod';

const DEFAULT = '/atoll';
const pageSchema = z.object({ 'page:atoll': z.object({ config: z.object({ path: z.string() }) }) });

/** Gives a function that moves a link under `/atoll` to where the app has Atoll's page. */
export function readMountPath(config: RootConfigService): (link: string) => string {
  const inApp = [config.getOptional('app.extensions')]
    .flat()
    .flatMap(each => pageSchema.safeParse(each).data?.['page:atoll'].config.path ?? []);
  const path = config.getOptionalString('atoll.mountPath') ?? inApp.at(-1) ?? DEFAULT;
  if (!/^[\w/.~-]+$/.test(path))
    throw new Error(`atoll.mountPath is "${path}". It must be a path, such as /platform/atoll`);
  const root = path
    .split('/')
    .flatMap(part => (part ? `/${part}` : []))
    .join('');
  return link => (link.startsWith(`${DEFAULT}/`) ? root + link.slice(DEFAULT.length) : link);
}
