import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file in one of Atoll's packages. Backstage's `resolvePackagePath` does not find those inside a dynamic plugin. */
export const packagePath = (name: string, ...parts: string[]): string =>
  join(dirname(createRequire(__filename).resolve(`${name}/package.json`)), ...parts);
