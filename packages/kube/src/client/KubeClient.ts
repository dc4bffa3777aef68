import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { KubeConnection } from '../connection/KubeConnection';
import { whenLate } from '../connection/whenLate';
import { KubeObject, KubeType } from '../objects/KubeObject';
import { isKubeError, KubeError } from './KubeError';
import { objectPath } from './objectPath';
import { readLines } from './readLines';
import { Transport } from './Transport';

const PAGE_SIZE = 500;
const MAX_RETRIES = 10;
const WARNING = /299 - "((?:[^"\\]|\\.)*)"/g;
const METADATA_ONLY = 'application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata';

export interface ObjectName {
  name: string;
  namespace?: string;
}

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Leaves out everything but `metadata`, such as the payload of Secrets. */
  metadataOnly?: boolean;
}

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

type Query = Record<string, string | number | boolean | undefined>;

interface RequestOptions {
  query?: Query;
  headers?: Record<string, string>;
  body?: unknown;
  timeoutMs?: number;
  onWarning?: (message: string) => void;
}

/**
 * Sends and receives plain JSON. The serializer of `@kubernetes/client-node` is avoided because
 * it silently drops fields, such as a NetworkPolicy's `from`.
 */
export class KubeClient {
  readonly #transport: Transport;

  constructor(
    readonly connection: KubeConnection,
    private readonly timeoutMs = 15_000,
  ) {
    this.#transport = new Transport(connection);
  }

  /** When the certificate that the server last showed expires. */
  get certificateExpiry(): Date | undefined {
    return this.#transport.certificateExpiry;
  }

  async request<T>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    return JSON.parse(await this.requestText(method, path, options)) as T;
  }

  async requestText(method: string, path: string, options: RequestOptions = {}): Promise<string> {
    const late = new AbortController();
    const cancel = whenLate(options.timeoutMs ?? this.timeoutMs, () => late.abort());
    try {
      return await text(await this.#send(method, path, options, late.signal));
    } finally {
      cancel();
    }
  }

  /** `undefined` means that the server said it does not exist. Any other failure throws. */
  get<T extends KubeObject>(type: KubeType<T>, name: ObjectName): Promise<T | undefined> {
    return this.request<T>('GET', objectPath(type, name)).catch(ignoreNotFound);
  }

  async list<T extends KubeObject>(
    type: KubeType<T>,
    { namespace, labelSelector, fieldSelector, metadataOnly }: Selection = {},
    trim = (object: T) => object,
  ): Promise<{ items: T[]; resourceVersion: string }> {
    // An empty list of metadata has `items: null`.
    type Page = { items: T[] | null; metadata: { resourceVersion: string; continue?: string } };
    const items: T[] = [];
    let page: Page | undefined;
    do {
      page = await this.request<Page>('GET', objectPath(type, { namespace }), {
        query: {
          labelSelector,
          fieldSelector,
          limit: PAGE_SIZE,
          continue: page?.metadata.continue,
        },
        headers: metadataOnly ? { accept: `${METADATA_ONLY}List` } : {},
      });
      items.push(...(page.items ?? []).map(item => trim(normalize(type, item))));
    } while (page.metadata.continue);
    return { items, resourceVersion: page.metadata.resourceVersion };
  }

  /** Ends when the server ends the watch. An `ERROR` event is thrown as a `KubeError`. */
  async watch<T extends KubeObject>(
    type: KubeType<T>,
    { namespace, labelSelector, fieldSelector, metadataOnly }: Selection,
    options: { resourceVersion: string; timeoutSeconds: number; signal: AbortSignal },
    onEvent: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const { signal, ...position } = options;
    const query = { labelSelector, fieldSelector, ...position, allowWatchBookmarks: true };
    const body = await this.#send(
      'GET',
      objectPath(type, { namespace }),
      { query: { ...query, watch: true }, headers: metadataOnly ? { accept: METADATA_ONLY } : {} },
      signal,
    );
    return readLines(body, line => {
      const event = JSON.parse(line) as
        WatchEvent<T> | { type: 'ERROR'; object: { code: number; message: string } };
      if (event.type === 'ERROR') throw new KubeError(event.object.code, event.object.message);
      onEvent({ type: event.type, object: normalize(type, event.object) });
    });
  }

  create<T extends KubeObject>(object: T): Promise<T> {
    const path = objectPath(object, { namespace: object.metadata.namespace });
    return this.request('POST', path, { body: object });
  }

  /** Fails with 409 unless `metadata.resourceVersion` is current. */
  replace<T extends KubeObject>(object: T): Promise<T> {
    return this.request('PUT', objectPath(object, object.metadata), { body: object });
  }

  /** Server-side apply. It takes over any field that another manager set differently. */
  apply<T extends KubeObject>(object: T, fieldManager: string, subresource?: 'status'): Promise<T> {
    const path = objectPath(object, object.metadata) + (subresource ? `/${subresource}` : '');
    return this.request('PATCH', path, {
      query: { fieldManager, force: true },
      headers: { 'content-type': 'application/apply-patch+yaml' },
      body: object,
    });
  }

  /** Asks the server and its webhooks whether they would take an `apply`, and throws if not. */
  tryApply<T extends KubeObject>(object: KubeObject, fieldManager: string): Promise<T> {
    return this.request('PATCH', objectPath(object, object.metadata), {
      query: { fieldManager, force: true, dryRun: 'All' },
      headers: { 'content-type': 'application/apply-patch+yaml' },
      body: object,
    });
  }

  mergePatch<T extends KubeObject>(object: T, patch: object): Promise<T> {
    return this.request('PATCH', objectPath(object, object.metadata), {
      headers: { 'content-type': 'application/merge-patch+json' },
      body: patch,
    });
  }

  /** With a `metadata.uid`, a later object of the same name is not touched. */
  async delete(object: KubeObject): Promise<void> {
    await this.request('DELETE', objectPath(object, object.metadata), {
      body: { preconditions: { uid: object.metadata.uid }, propagationPolicy: 'Background' },
    }).catch(ignoreNotFound);
  }

  close(): void {
    this.#transport.close();
  }

  async #send(method: string, path: string, options: RequestOptions, signal: AbortSignal) {
    const search = new URLSearchParams();
    for (const [key, value] of Object.entries(options.query ?? {})) {
      if (value !== undefined) search.set(key, String(value));
    }
    const request = {
      method,
      path: search.size ? `${path}?${search.toString()}` : path,
      headers: { 'content-type': 'application/json', ...options.headers },
      body: options.body === undefined ? undefined : JSON.stringify(options.body),
      signal,
    };
    for (let retries = 0; ; retries++) {
      const { status, headers, body } = await this.#transport.send(request);
      if (status < 300) {
        for (const [, quoted = ''] of (headers.warning ?? '').matchAll(WARNING))
          options.onWarning?.(quoted.replace(/\\(.)/g, '$1'));
        return body;
      }
      const error = KubeError.fromResponse(status, await text(body));
      // A busy server says when to ask again.
      const seconds = Number(headers['retry-after'] ?? (status === 429 ? 1 : NaN));
      if (!(seconds >= 0) || (status !== 429 && status < 500) || retries >= MAX_RETRIES)
        throw error;
      await delay(seconds * 1000, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}

function ignoreNotFound(error: unknown): undefined {
  if (isKubeError(error, 404)) return undefined;
  throw error;
}

/** List items lack their type, and `managedFields` would double the size of every cache. */
function normalize<T extends KubeObject>({ apiVersion, kind }: KubeType<T>, object: T): T {
  if (object.metadata.managedFields) object.metadata.managedFields = undefined;
  return Object.assign(object, { apiVersion, kind });
}
