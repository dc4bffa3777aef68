import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from '@microsoft/api-extractor';
import { readWorkspaces } from '../readWorkspaces';

const QUIET = { default: { logLevel: ExtractorLogLevel.None } };

/** By file: what each published entry point exports. It reads the declarations that `tsc` has written. */
export async function apiReports(root: string): Promise<Map<string, string>> {
  const temporary = await mkdtemp(join(tmpdir(), 'atoll-reports-'));
  const entries = (await readWorkspaces(root)).flatMap(({ folder, types, exports }) => {
    const sources = Object.values(exports ?? { types }).filter(each => each?.endsWith('.ts'));
    return sources.map(source => ({ folder, name: basename(source ?? '', '.ts') }));
  });
  const declarations = entries.map(({ folder, name }) =>
    join(root, 'dist-types', folder, 'src', `${name}.d.ts`),
  );
  const { compilerOptions } = JSON.parse(await readFile(join(root, 'tsconfig.json'), 'utf8')) as {
    compilerOptions: object;
  };

  const reports = new Map<string, string>();
  let compilerState: CompilerState | undefined;
  try {
    for (const [index, { folder, name }] of entries.entries()) {
      const config = ExtractorConfig.prepare({
        configObjectFullPath: undefined,
        packageJsonFullPath: join(root, folder, 'package.json'),
        configObject: {
          projectFolder: root,
          mainEntryPointFilePath: declarations[index] ?? '',
          newlineKind: 'lf',
          compiler: { overrideTsconfig: { compilerOptions, files: declarations } },
          apiReport: {
            ...{ enabled: true, reportFileName: 'report' },
            ...{ reportFolder: temporary, reportTempFolder: join(temporary, 'draft') },
          },
          messages: {
            compilerMessageReporting: QUIET,
            extractorMessageReporting: QUIET,
            tsdocMessageReporting: QUIET,
          },
        },
      });
      compilerState ??= CompilerState.create(config, { additionalEntryPoints: declarations });
      Extractor.invoke(config, {
        ...{ compilerState, localBuild: true },
        messageCallback: message => void (message.handled = true),
      });
      const report = await readFile(join(temporary, 'report.api.md'), 'utf8');
      reports.set(
        join(folder, name === 'index' ? 'report.api.md' : `report-${name}.api.md`),
        // Every export is public, and its comments are in the source.
        report.replace(/^ *\/\/ (@public|\(undocumented\)|\(No @package).*\n/gm, ''),
      );
    }
  } finally {
    await rm(temporary, { recursive: true, force: true });
  }
  return reports;
}
