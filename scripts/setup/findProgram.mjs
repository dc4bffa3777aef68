import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/**
 * The path of the first of `names` that exists. A name is looked up in `PATH` unless it is absolute.
 *
 * @param {string[]} names
 * @param {NodeJS.ProcessEnv} env
 */
export function findProgram(names, env = process.env) {
  const directories = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap(name => directories.map(directory => resolve(directory, name)))
    .find(path => existsSync(path));
}
