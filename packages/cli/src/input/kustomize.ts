import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf } from '@atoll/kube';
import omit from 'lodash/omit';
import { parseDocuments, SourceDocument } from './parseDocuments';

export const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

function explain(error: NodeJS.ErrnoException & { stderr?: string }): string {
  if (error.code === 'ENOENT') return 'a folder with a kustomization needs kubectl on the PATH';
  if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'its output is too large';
  const said = error.stderr?.replace(/^error: /m, '').trim() || messageOf(error);
  return said.includes('already registered id')
    ? `${said}. Kustomize tells resources apart by namespace, and not by project. Give each project's folder a kustomization with its own "namespace:", which Atoll ignores`
    : said;
}

/** The resources that a folder's kustomization builds. Their lines are those of its output. */
export async function kustomize(folder: string, maxBytes: number): Promise<SourceDocument[]> {
  const { stdout } = await promisify(execFile)('kubectl', ['kustomize', '.'], {
    cwd: folder,
    maxBuffer: maxBytes,
  }).catch((error: NodeJS.ErrnoException) => {
    throw new Error(explain(error));
  });
  return parseDocuments(stdout).map(document => ({
    ...document,
    value: omit(document.value as object, 'metadata.namespace'),
  }));
}
