import { ServerResponse } from 'node:http';
import { Caller, projectNamespaceKind } from '@atoll/backstage-plugin-atoll-common';
import { readyClient } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';
import { LoggerService } from '@backstage/backend-plugin-api';
import { NotAllowedError, ServiceUnavailableError } from '@backstage/errors';
import { Request } from 'express';
import { Access, Policy } from '../../access/Access';
import { AccessResolver } from '../../access/AccessResolver';
import { GroupTree } from '../../access/GroupTree';
import { Store } from '../../store/Store';
import { ClusterConnections } from '../ClusterConnections';
import { failureStatus } from '../failureStatus';
import { Exchange, forwardCall } from './forwardCall';
import { OpenCalls } from './OpenCalls';
import { parseKubeCall } from './parseKubeCall';
import { readStanding } from './readStanding';
import { Upstreams } from './Upstreams';

/** Asking the permission policy takes longer than most calls do. */
const POLICY_KEPT_MS = 5_000;

const CODES: Record<string, number | undefined> = {
  InputError: 400,
  AuthenticationError: 401,
  NotAllowedError: 403,
  ServiceUnavailableError: 503,
};

interface GatewayParts {
  store: Store;
  groups: GroupTree;
  access: AccessResolver;
  connections: ClusterConnections;
  logger: LoggerService;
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

    const { store, connections } = this.parts;
    const { access, callerNow, confirmedCaller, expiresAt } = await this.parts.access.follow(
      request as Request,
    );
    if (!this.parts.isEnabled)
      throw new NotAllowedError('The hub has atoll.kubectl.enabled set to false');
    const call = parseKubeCall(url, request.headers);
    const policy = await this.#policyOf(access);
    const standingOf = (caller: Caller) => readStanding(this.parts, caller, call.cluster, policy);
    const standing = await standingOf(callerNow());
    if (standing.withheld.includes(call.namespace ?? ''))
      throw new NotAllowedError(`The portal's permission policy keeps ${call.namespace} from you`);
    if (signal.aborted) return;
    const forget = this.#calls.add({
      ...{ ...call, refs: access.caller.refs, standing, expiresAt },
      readAgain: () => standingOf(callerNow()),
      readConfirmed: () => confirmedCaller().then(standingOf),
      end: () => void request.socket.destroy(),
    });
    response.once('close', forget);

    try {
      const context = { resources: store, client: (name: string) => connections.client(name) };
      const client = await readyClient(context, call.cluster);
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
    const known = CODES[name];
    if (!known) this.parts.logger.error(`A call through the hub failed: ${message}`);
    const code = known ?? 503;
    const told = known ? message : 'The hub failed. Its log says why';
    const status = failureStatus(code, code === 401 ? 'Run atollctl login' : told);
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
