import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AtollApiError, AtollClient } from '@atoll/backstage-plugin-atoll-common';
import merge from 'lodash/merge.js';
import { freePort } from '../network/freePort';
import { Daemon, DIES_WITH_PARENT } from '../processes/Daemon';
import { ATOLLCTL, ROOT } from './buildPortal';
import { bundleBackend } from './bundleBackend';
import { Forwarder, forwardToPortal } from './forwardToPortal';
import { portalConfig } from './portalConfig';
import { serveOverTls, TlsFront } from './serveOverTls';

/** Fixed where it is free, because kubeconfigs keep the address. */
const TLS_PORT = 17443;

/** The real portal, as a process of its own, with its data in `dir`. */
export class Portal {
  readonly url: string;
  readonly logPath: string;
  readonly atollctlPath = ATOLLCTL;
  #process?: Daemon;
  #forwarder?: Forwarder;
  #tls?: TlsFront;

  constructor(
    private readonly options: {
      dir: string;
      port: number;
      agentImage: string;
      labAddress?: string;
      /** Merged over the lab's. */
      config?: object;
    },
  ) {
    this.url = `http://localhost:${options.port}`;
    this.logPath = join(options.dir, 'portal.log');
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  async start(): Promise<void> {
    if (this.#process?.pid) return;
    const { labAddress, port, dir } = this.options;
    if (labAddress) this.#forwarder ??= await forwardToPortal(labAddress, port, join(dir, 'tls'));
    // Portals that start side by side have no lab address.
    this.#tls ??= await serveOverTls(
      port,
      join(dir, 'kubectl-tls'),
      labAddress ? await freePort(TLS_PORT) : 0,
    );
    const configs = [join(ROOT, 'app-config.yaml'), await this.#writeConfig()];
    this.#process = new Daemon({
      command: [
        ...(process.platform === 'linux' ? DIES_WITH_PARENT : []),
        process.execPath,
        // As in the portal's Dockerfile.
        '--heap-growing-percent=30',
        await bundleBackend(ROOT),
        ...configs.flatMap(path => ['--config', path]),
      ],
      cwd: join(ROOT, 'packages/backend'),
      logPath: this.logPath,
      stopBy: 'SIGTERM',
    });
    await this.#process.until('the portal', async () => {
      const readiness = await fetch(`${this.url}/.backstage/health/v1/readiness`);
      return readiness.ok && (await (await this.client('admin')).me()).platformRole === 'admin';
    });
  }

  async stop(): Promise<void> {
    await this.#process?.stop();
    this.#forwarder?.close();
    this.#tls?.close();
    this.#forwarder = this.#tls = undefined;
  }

  /** A Backstage token, from the same sign-in that the browser uses. */
  async token(user: string): Promise<string> {
    const response = await fetch(`${this.url}/api/auth/demo/refresh`, {
      headers: { 'x-demo-user': user },
    });
    if (!response.ok) throw await AtollApiError.fromResponse(response);
    const session = (await response.json()) as { backstageIdentity: { token: string } };
    return session.backstageIdentity.token;
  }

  async client(user: string): Promise<AtollClient> {
    const authorization = `Bearer ${await this.token(user)}`;
    return new AtollClient({
      baseUrl: async () => `${this.url}/api/atoll`,
      fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, authorization } }),
    });
  }

  async #writeConfig(): Promise<string> {
    const { dir } = this.options;
    const keyPath = join(dir, 'encryption-key');
    const path = join(dir, 'app-config.lab.yaml');
    await mkdir(dir, { recursive: true, mode: 0o700 });
    if (!existsSync(keyPath)) {
      await writeFile(keyPath, randomBytes(32).toString('base64'), { mode: 0o600 });
    }
    const config = portalConfig({
      ...this.options,
      registration: this.#forwarder?.registration,
      kubectl: this.#tls?.kubectl,
      encryptionKey: await readFile(keyPath, 'utf8'),
    });
    await writeFile(path, JSON.stringify(merge(config, this.options.config), null, 2), {
      mode: 0o600,
    });
    return path;
  }
}
