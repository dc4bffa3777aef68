import { InputError } from '@backstage/errors';
import express, { RequestHandler } from 'express';

const MAX_SIZE = '1mb';
const MAX_DEPTH = 32;

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some(child => isDeeperThan(child, depth - 1));
}

/** In a batch, it names the document. */
function tooDeep({ items }: { items?: unknown }): InputError {
  const cause = `nested deeper than the limit of ${MAX_DEPTH} levels`;
  const document = Array.isArray(items)
    ? items.findIndex(item => isDeeperThan(item, MAX_DEPTH - 2))
    : -1;
  return document < 0
    ? new InputError(`The request is ${cause}`)
    : Object.assign(new InputError(`Document ${document + 1}: it is ${cause}`), { document });
}

const parseJson = express.json({ limit: MAX_SIZE, type: () => true });

/** The parser's own errors quote the body, which may contain a credential. */
export const readJsonBody: RequestHandler = (request, response, next) =>
  parseJson(request, response, (error?: { type?: string }) => {
    if (error?.type === 'entity.too.large') {
      next(new InputError('The request is larger than the limit of 1 MiB'));
    } else if (error) {
      next(new InputError('The request is not a JSON object'));
    } else if (isDeeperThan(request.body, MAX_DEPTH)) {
      next(tooDeep(request.body as object));
    } else {
      next();
    }
  });
