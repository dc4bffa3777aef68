import { createReadStream } from 'node:fs';
import { glob, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText, messageOf } from '@atoll/kube';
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
    throw new Error(`${file}: ${messageOf(error)}`, { cause: error });
  }
}

async function filesAt(path: string): Promise<string[]> {
  const isFolder = path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory();
  if (!isFolder) return [path];
  const found = await Array.fromAsync(glob('**/*.{yaml,yml,json}', { cwd: path }));
  return found.sort().map(file => join(path, file));
}

/** Reads a file, standard input for `-`, or all YAML and JSON files in and below a folder. */
export async function readDocuments(path: string): Promise<FileDocument[]> {
  const documents = [];
  for (const file of await filesAt(path)) documents.push(...(await readOne(file)));
  if (!documents.length) throw new Error(`${nameOf(path)}: it holds no resources`);
  return documents;
}
