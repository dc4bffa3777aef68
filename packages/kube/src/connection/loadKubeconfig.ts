import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { dirname, resolve } from 'node:path';
import { messageOf } from '../client/KubeError';
import { decodeText } from './decodeText';
import { KubeConnection } from './KubeConnection';

/**
 * Resolves one context of a kubeconfig file. This reads the files that it names and runs its
 * `exec` login, so it is for a person's own machine and never for the hub.
 */
export async function loadKubeconfig(
  path: string,
  context?: string,
): Promise<{ connection: KubeConnection; isPersonalLogin: boolean }> {
  const { config, loadYaml, text } = await readKubeconfig(path);
  const name = context ?? config.getCurrentContext();
  if (!name || !config.getContextObject(name)) {
    const known = config.getContexts().map(each => each.name);
    const problem = name ? `no context "${name}"` : 'no current context';
    throw new Error(`${path} has ${problem}. Its contexts are: ${known.join(', ') || 'none'}`);
  }
  config.setCurrentContext(name);
  const cluster = config.getCurrentCluster();
  if (!cluster) throw new Error(`Context "${name}" names a cluster that ${path} does not define`);
  if (cluster.skipTLSVerify) {
    throw new Error(
      `Context "${name}" sets insecure-skip-tls-verify. Atoll always checks certificates: give it certificate-authority-data`,
    );
  }

  const options: RequestOptions & { headers: Record<string, string> } = { headers: {} };
  await config.applyToHTTPSOptions(options).catch((error: unknown) => {
    throw new Error(
      `The credential of context "${name}" cannot be had: ${messageOf(error).trim()}. Install its login program, or sign in, until kubectl works with it`,
    );
  });
  const user = config.getCurrentUser();
  // The library does not know this field.
  const { users } = loadYaml<{ users?: { name: string; user?: { tokenFile?: string } }[] }>(text);
  const tokenFile = users?.find(each => each.name === user?.name)?.user?.tokenFile;
  const fileToken = tokenFile && (await readFile(resolve(dirname(path), tokenFile), 'utf8')).trim();
  const connection = {
    server: cluster.server,
    serverName: cluster.tlsServerName,
    proxyUrl: cluster.proxyUrl,
    ca: options.ca?.toString(),
    clientCertificate: options.cert?.toString(),
    clientKey: Buffer.isBuffer(options.key) ? options.key.toString() : undefined,
    token: fileToken || options.headers.Authorization?.replace(/^Bearer /, ''),
  };
  return { connection, isPersonalLogin: Boolean(user?.exec ?? user?.authProvider) };
}

export async function contextsOf(path: string): Promise<string[]> {
  return (await readKubeconfig(path)).config.getContexts().map(each => each.name);
}

async function readKubeconfig(path: string) {
  // The library takes most of a second to load, and few callers need it.
  const { KubeConfig, loadYaml } = await import('@kubernetes/client-node');
  const config = new KubeConfig();
  try {
    const text = await decodeText(await readFile(path));
    config.loadFromString(text);
    config.makePathsAbsolute(dirname(path));
    return { config, loadYaml, text };
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    const [cause] = (error instanceof Error ? error.message : String(error)).split('\n');
    throw new Error(`${path} is not a usable kubeconfig: ${cause}`); // eslint-disable-line preserve-caught-error
  }
}
