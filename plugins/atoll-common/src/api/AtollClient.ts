import { clusterKind } from '../kinds/Cluster';
import { Page, PageQuery } from '../listing/pageOf';
import { KindSummary, Resource, ResourceKind, ResourceName } from '../resources/Resource';
import { Source } from './applySchema';
import { AtollApiError } from './AtollApiError';
import {
  ImportClusterRequest,
  ImportResult,
  RegisterClusterRequest,
  RegisterResult,
  WorkerJoin,
} from './onboarding';
import { ListQuery } from './queries';
import {
  API_PREFIX,
  ApplyResult,
  Caller,
  Change,
  DeleteOptions,
  Deletion,
  DirectoryEntry,
  Feed,
  HistoryEntry,
  ResourcePage,
  WriteOptions,
  WriteResult,
} from './types';

export interface AtollClientOptions {
  /** The plugin's address, such as `https://portal.example.com/api/atoll`. */
  baseUrl(): Promise<string>;
  /** Adds the caller's credentials. */
  fetch(url: string, init: RequestInit & { headers: Record<string, string> }): Promise<Response>;
}

export interface FeedOptions {
  /** 0 reads everything. Without it, the answer only says where the feed ends now. */
  since?: number;
  /** With nothing new, the answer waits this long, or until there is. */
  waitSeconds?: number;
  signal?: AbortSignal;
}

/** A kind's definition gives typed results; a summary from `kinds()` gives untyped ones. */
type Kind<Spec, Status> = ResourceKind<Spec, Status> | KindSummary;

interface RequestOptions {
  query?: Record<string, string | string[] | number | boolean | undefined>;
  body?: unknown;
  signal?: AbortSignal;
}

const MAX_RETRIES = 3;

const pathOf = (kind: KindSummary, name?: string) =>
  `/resources/${kind.plural}${name === undefined ? '' : `/${encodeURIComponent(name)}`}`;

export class AtollClient {
  constructor(private readonly options: AtollClientOptions) {}

  me(): Promise<Caller> {
    return this.#request('GET', '/me');
  }

  /** The permissions to read and create that the portal's policy denies the caller altogether. */
  denied(): Promise<string[]> {
    return this.#items('/me/denied');
  }

  kinds(): Promise<KindSummary[]> {
    return this.#items('/kinds');
  }

  list<Spec, Status>(kind: Kind<Spec, Status>, query: { project?: string } = {}) {
    return this.#items<Resource<Spec, Status>>(pathOf(kind), query);
  }

  page<Spec, Status>(kind: Kind<Spec, Status>, query: ListQuery) {
    return this.#request<ResourcePage<Resource<Spec, Status>>>('GET', pathOf(kind), { query });
  }

  /** What the caller may do to it: `update`, `delete` and actions, and `create` to a draft. */
  verbs(kind: KindSummary, { name, project }: ResourceName): Promise<string[]> {
    return this.#items(`${pathOf(kind, name)}/verbs`, { project });
  }

  get<Spec, Status>(kind: Kind<Spec, Status>, { name, project }: ResourceName) {
    return this.#request<Resource<Spec, Status>>('GET', pathOf(kind, name), { query: { project } });
  }

  /** Creates the resource, or replaces its spec, labels and annotations. */
  apply<Spec, Status>(kind: Kind<Spec, Status>, body: unknown, query: WriteOptions = {}) {
    return this.#request<WriteResult<Resource<Spec, Status>>>('PUT', pathOf(kind), { query, body });
  }

  /** Applies documents of any kinds in any order: either all of them or none. */
  async applyAll(items: unknown[], query: WriteOptions = {}): Promise<WriteResult[]> {
    return (await this.applySource({ items }, query)).items;
  }

  /** The same for a source, which remembers what it has made. */
  applySource(body: { items: unknown[]; source?: Source }, query: WriteOptions = {}) {
    return this.#request<ApplyResult>('POST', '/apply', { query, body });
  }

  /** Refuses to change an existing resource. Repeating the same call succeeds. */
  create<Spec, Status>(kind: Kind<Spec, Status>, body: unknown, query: WriteOptions = {}) {
    return this.#request<WriteResult<Resource<Spec, Status>>>('POST', pathOf(kind), {
      query,
      body,
    });
  }

  /** The resource stays, marked as being deleted, until its clusters are cleaned up. */
  delete(kind: KindSummary, { name, project }: ResourceName, options: DeleteOptions = {}) {
    return this.#request<Deletion>('DELETE', pathOf(kind, name), {
      query: { project, ...options },
    });
  }

  act<Spec, Status>(
    kind: Kind<Spec, Status>,
    target: ResourceName,
    action: string,
    body = {},
    { dryRun }: { dryRun?: boolean } = {},
  ) {
    const path = `${pathOf(kind, target.name)}/actions/${encodeURIComponent(action)}`;
    return this.#request<Resource<Spec, Status>>('POST', path, {
      query: { project: target.project, dryRun },
      body,
    });
  }

  /** Newest first. */
  history(kind: KindSummary, { name, project }: ResourceName): Promise<HistoryEntry[]> {
    return this.#items(`${pathOf(kind, name)}/history`, { project });
  }

  historyPage(kind: KindSummary, { name, project }: ResourceName, query: PageQuery) {
    return this.#request<Page<HistoryEntry>>('GET', `${pathOf(kind, name)}/history`, {
      query: { ...query, project },
    });
  }

  /** A JSON Schema of the hub's kinds for editors, or the OpenAPI document. */
  schema(name: 'schema' | 'openapi'): Promise<unknown> {
    return this.#request('GET', `/${name}.json`);
  }

  /**
   * The latest changes and refusals across the hub, for platform admins and auditors. With `project`,
   * the changes to all that is or was in it, for its members too.
   */
  hubHistory(query: PageQuery & { project?: string } = {}) {
    return this.#request<Page<HistoryEntry>>('GET', '/history', { query: { ...query } });
  }

  /** Something that the hub works out about a resource when asked, such as a namespace's kubeconfig. */
  view<T>(
    kind: KindSummary,
    { name, project }: ResourceName,
    view: string,
    query: RequestOptions['query'] = {},
  ): Promise<T> {
    return this.#request('GET', `${pathOf(kind, name)}/views/${encodeURIComponent(view)}`, {
      query: { ...query, project },
    });
  }

  importCluster(body: ImportClusterRequest, query: WriteOptions = {}) {
    return this.#request<ImportResult>('POST', '/clusters/import', { query, body });
  }

  /** Makes a join command, which ends any earlier one for that name. */
  registerCluster(body: RegisterClusterRequest, query: Pick<WriteOptions, 'confirm'> = {}) {
    return this.#request<RegisterResult>('POST', '/clusters/register', { query, body });
  }

  /** Makes a command that joins a machine to a cluster with a hosted control plane. */
  async workerJoin(name: string): Promise<WorkerJoin> {
    return (await this.act(clusterKind, { name }, 'join-command')) as WorkerJoin;
  }

  changes({ signal, ...query }: FeedOptions): Promise<Feed<Change>> {
    return this.#request('GET', '/changes', { query, signal });
  }

  directory({ signal, ...query }: FeedOptions): Promise<Feed<DirectoryEntry>> {
    return this.#request('GET', '/directory', { query, signal });
  }

  async #items<T>(path: string, query?: RequestOptions['query']): Promise<T[]> {
    return (await this.#request<{ items: T[] }>('GET', path, { query })).items;
  }

  async #request<T>(method: string, path: string, options: RequestOptions = {}): Promise<T> {
    const url = new URL(`${await this.options.baseUrl()}${API_PREFIX}${path}`);
    for (const [key, value] of Object.entries(options.query ?? {})) {
      for (const each of [value ?? []].flat()) url.searchParams.append(key, String(each));
    }
    for (let retries = 0; ; retries++) {
      const response = await this.options.fetch(url.toString(), {
        method,
        headers: { 'content-type': 'application/json' },
        body: options.body === undefined ? undefined : JSON.stringify(options.body),
        signal: options.signal,
      });
      if (response.ok) return (await response.json()) as T;
      const error = await AtollApiError.fromResponse(response);
      // The hub says so only of a request that it has not begun.
      const seconds = Number(response.status === 503 && response.headers.get('retry-after'));
      if (!(seconds > 0 && seconds <= 5) || retries >= MAX_RETRIES) throw error;
      await new Promise(resolve => setTimeout(resolve, seconds * 1000));
    }
  }
}
