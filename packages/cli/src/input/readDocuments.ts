import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { decodeText, messageOf } from '@atoll/kube';
import { filesBelow } from './filesBelow';
import { KUSTOMIZATIONS, kustomize } from './kustomize';
import { parseDocuments, SourceDocument } from './parseDocuments';

const MAX_BYTES = 2 ** 20;

export interface FileDocument extends SourceDocument {
  file: string;
}

const nameOf = (path: string) => (path === '-' ? 'Standard input' : path);

async function readOne(path: string): Promise<FileDocument[]> {
  const file = nameOf(path);
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    const stream: AsyncIterable<Buffer> = path === '-' ? process.stdin : createReadStream(path);
    for await (const chunk of stream) {
      if ((size += chunk.length) > MAX_BYTES)
        throw new Error('it is larger than the limit of 1 MiB');
      chunks.push(chunk);
    }
    const text = await decodeText(Buffer.concat(chunks));
    return parseDocuments(text).map(document => ({ ...document, file }));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = isMissing ? 'there is no such file or folder' : messageOf(error);
    throw new Error(`${file}: ${cause}`, { cause: error });
  }
}

async function readKustomization(folder: string): Promise<FileDocument[]> {
  const file = `kubectl kustomize ${folder}`;
  const documents = await kustomize(folder, MAX_BYTES).catch((error: unknown) => {
    throw new Error(`${file}: ${messageOf(error)}`, { cause: error });
  });
  return documents.map(document => ({ ...document, file }));
}

const isKustomization = (path: string) => KUSTOMIZATIONS.includes(basename(path));

async function readFolder(folder: string): Promise<FileDocument[]> {
  if ((await readdir(folder)).some(isKustomization)) return readKustomization(folder);
  const found = await filesBelow(folder);
  // A base and its overlays cannot all be meant.
  const nested = found.find(isKustomization);
  if (nested) {
    throw new Error(
      `${nested}: ${folder} has no kustomization of its own. Add one, or give the folder to build`,
    );
  }
  const documents = [];
  for (const file of found.filter(each => /\.(ya?ml|json)$/i.test(each)))
    documents.push(...(await readOne(file)));
  return documents;
}

async function readAny(path: string): Promise<FileDocument[]> {
  const found = path === '-' ? undefined : await stat(path).catch(() => undefined);
  if (found?.isDirectory()) return readFolder(path);
  return found && isKustomization(path) ? readKustomization(dirname(path)) : readOne(path);
}

/** Reads a file, standard input for `-`, or a folder: its kustomization, or else all YAML and JSON files in and below it. */
export async function readDocuments(path: string): Promise<FileDocument[]> {
  const documents = await readAny(path);
  if (!documents.length) throw new Error(`${nameOf(path)}: it holds no resources`);
  return documents;
}
