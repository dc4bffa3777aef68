import { createReadStream } from 'node:fs';
import { messageOf } from '@atoll/kube';
import { parseDocuments } from './parseDocuments';

const MAX_BYTES = 2 ** 20;

/** Reads a file, or standard input for `-`. */
export async function readDocuments(path: string): Promise<unknown[]> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    const stream: AsyncIterable<Buffer> = path === '-' ? process.stdin : createReadStream(path);
    for await (const chunk of stream) {
      if ((size += chunk.length) > MAX_BYTES)
        throw new Error('it is larger than the limit of 1 MiB');
      chunks.push(chunk);
    }
    return parseDocuments(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    throw new Error(`${path === '-' ? 'Standard input' : path}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}
