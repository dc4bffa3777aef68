import { ServerResponse } from 'node:http';
import { outageOf, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { messageOf } from '@atoll/kube';
import { NotAllowedError, ServiceUnavailableError } from '@backstage/errors';
import { Request } from 'express';
import { Access, Policy } from '../../access/Access';
import { AccessResolver } from '../../access/AccessResolver';
import { GroupTree } from '../../access/GroupTree';
import { Store } from '../../store/Store';
import { ClusterConnections } from '../ClusterConnections';
import { Exchange, forwardCall } from './forwardCall';
import { OpenCalls } from './OpenCalls';
import { parseKubeCall } from './parseKubeCall';
import { readStanding } from './readStanding';
import { Upstreams } from './Upstreams';

/** Asking the permission policy takes longer than most calls do. */
const POLICY_KEPT_MS = 5_000;

const STATUSES: Record<string, [code: number, reason: string] | undefined> = {
  InputError: [400, 'BadRequest'],
  AuthenticationError: [401, 'Unauthorized'],
  NotAllowedError: [403, 'Forbidden'],
};

interface GatewayParts {
  store: Store;
  groups: GroupTree;
  access: AccessResolver;
  connections: ClusterConnections;
  isEnabled: boolean;
}

/** Serves each cluster's own API to people who are signed in to the portal, under their names. */
export class KubeGateway {
  readonly #upstreams = new Upstreams();
  readonly #policies = new Map<string, Promise<Policy>>();
  readonly #calls: OpenCalls;

  constructor(
    private readonly parts: GatewayParts,
    stopping: AbortSignal,
  ) {
    this.#calls = new OpenCalls(parts, stopping);
  }

  /** @param url From `/clusters` on. */
  async serve(url: string, exchange: Exchange): Promise<void> {
    const { request, response } = exchange;
    const over = new AbortController();
    const { signal } = over;
    response.once('close', () => response.writableFinished || over.abort());

    const { access, callerNow } = await this.parts.access.follow(request as Request);
    if (!this.parts.isEnabled)
      throw new NotAllowedError('The hub has atoll.kubectl.enabled set to false');
    const call = parseKubeCall(url, request.headers);
    const policy = await this.#policyOf(access);
    const readAgain = () => readStanding(this.parts, callerNow(), call.cluster, policy);
    const standing = await readAgain();
    if (standing.withheld.includes(call.namespace ?? ''))
      throw new NotAllowedError(`The portal's permission policy keeps ${call.namespace} from you`);
    if (signal.aborted) return;
    const end = () => void request.socket.destroy();
    response.once(
      'close',
      this.#calls.add({ ...call, refs: access.caller.refs, standing, readAgain, end }),
    );

    try {
      const outage = outageOf(standing.cluster);
      if (outage && outage.reason !== 'Connecting') throw new Error(outage.message);
      const client = await this.parts.connections.client(call.cluster);
      const agent = await this.#upstreams.agentFor(client);
      const { identity } = standing;
      await forwardCall(call, exchange, { connection: client.connection, agent, identity, signal });
    } catch (error) {
      throw new ServiceUnavailableError(
        `The hub cannot pass this on to ${call.cluster}: ${messageOf(error)}`,
      );
    }
  }

  /** Answers as an API server would, so that kubectl shows the message. */
  refuse(error: unknown, response: ServerResponse): void {
    const { name, message } = this.parts.store.watch.explain(error) as Error;
    const [code, reason] = STATUSES[name] ?? [503, 'ServiceUnavailable'];
    const isExplained = code !== 503 || name === 'ServiceUnavailableError';
    const status = {
      ...{ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason },
      message: code === 401 ? 'Run atollctl login' : isExplained ? message : 'The hub failed',
    };
    response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(status));
  }

  #policyOf(access: Access): Promise<Policy> {
    const key = access.caller.refs.join();
    const known = this.#policies.get(key);
    if (known) return known;
    const policy = access.policy(projectNamespaceKind, 'read');
    this.#policies.set(key, policy);
    setTimeout(() => this.#policies.delete(key), POLICY_KEPT_MS).unref();
    return policy;
  }
}
