import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { Workspace } from '../readWorkspaces';

const COMMON = '@atoll/backstage-plugin-atoll-common';
const NODE = '@atoll/backstage-plugin-atoll-node';
const FOR_BACKENDS = [
  COMMON,
  NODE,
  '@atoll/kube',
  '@atoll/broker',
  '@atoll/charts',
  '@atoll/onboarding',
  '@atoll/diagnosis',
];

/** Which of Atoll's packages each folder may import. The first rule that matches counts. */
const RULES: { folder: RegExp; mayImport: string[] | 'all'; backstage?: false }[] = [
  { folder: /^packages\/(app|backend|backend-features)$/, mayImport: 'all' },
  { folder: /^packages\/kube$/, mayImport: [], backstage: false },
  { folder: /^packages\/broker$/, mayImport: ['@atoll/kube'], backstage: false },
  {
    folder: /^packages\/diagnosis$/,
    mayImport: ['@atoll/kube', '@atoll/broker', '@atoll/onboarding'],
    backstage: false,
  },
  {
    folder: /^packages\/(agent|onboarding)$/,
    mayImport: ['@atoll/kube', '@atoll/broker'],
    backstage: false,
  },
  {
    folder: /^packages\/cli$/,
    mayImport: [COMMON, '@atoll/kube', '@atoll/broker', '@atoll/onboarding', '@atoll/diagnosis'],
  },
  { folder: /^plugins\/atoll-common$/, mayImport: [] },
  { folder: /^plugins\/atoll$/, mayImport: [COMMON] },
  { folder: /^plugins\/atoll-node$/, mayImport: [COMMON, '@atoll/kube'] },
  { folder: /^plugins\/.*-backend(-module-.*)?$/, mayImport: FOR_BACKENDS },
];

/** Says what is wrong with one import in a source file, or nothing. */
export function importProblem(workspace: Workspace, file: string, specifier: string) {
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith('.')) {
    const isInside = posix.join(posix.dirname(file), specifier).startsWith(`${workspace.folder}/`);
    return isInside ? undefined : 'reaches out of its package';
  }

  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const rule = RULES.find(({ folder }) => folder.test(workspace.folder));
  if (!rule) return 'is in a package that has no import rule';
  if (name.startsWith('@atoll/') && rule.mayImport !== 'all' && !rule.mayImport.includes(name)) {
    return 'points the wrong way';
  }
  if (name.startsWith('@backstage/') && rule.backstage === false)
    return 'brings Backstage into the agents';

  const { dependencies, peerDependencies, devDependencies, scripts } = workspace;
  const isBundled = scripts?.build?.includes('--bundle');
  const declared = { ...dependencies, ...peerDependencies, ...(isBundled && devDependencies) };
  return name in declared ? undefined : 'is not a dependency in its package.json';
}
