import {
  importClusterSchema,
  parseInput,
  parseYamlDocuments,
  refuse,
} from '@atoll/backstage-plugin-atoll-common';
import { KubeConnection } from '@atoll/kube';
import { z } from 'zod';
import { Preflight } from './Preflight';

const name = z.coerce.string();
const fields = z.record(z.string(), z.unknown()).nullish();
const kubeconfigSchema = z.object({
  'current-context': name.nullish(),
  contexts: z.array(z.object({ name, context: z.object({ cluster: name, user: name }) })),
  clusters: z.array(z.object({ name, cluster: fields })),
  users: z.array(z.object({ name, user: fields })).nullish(),
});

const ON_YOUR_MACHINE =
  'Run "atollctl import" on your machine: it uses your login there, and sends only the service account that it makes';
const FLATTEN =
  'Send the output of "kubectl config view --minify --flatten --raw", or run "atollctl import"';

/** What a kubeconfig may ask for that the hub will not do. */
const NOT_SELF_CONTAINED: [key: string, problem: string, remedy: string][] = [
  ['exec', 'runs a program to sign in (exec)', ON_YOUR_MACHINE],
  ['auth-provider', 'signs in through an auth-provider', ON_YOUR_MACHINE],
  [
    'tokenFile',
    'names a file (tokenFile)',
    'Run "atollctl import" on your machine, which reads it there',
  ],
  ...['client-certificate', 'client-key', 'certificate-authority'].map(
    (key): [string, string, string] => [key, `names a file (${key})`, FLATTEN],
  ),
  [
    'insecure-skip-tls-verify',
    'turns certificate checks off',
    'Give it certificate-authority-data instead',
  ],
  ['password', 'has a password', 'Give it a token or a client certificate'],
  ['as', 'impersonates someone', 'Give it a credential that has the rights itself'],
];

function parseYaml(text: string): unknown {
  const documents = parseYamlDocuments('kubeconfig', text);
  const [error] = documents.flatMap(document => document.errors);
  // The parser's own words may quote a credential.
  if (error) refuse('kubeconfig', `is not valid YAML at line ${error.linePos?.[0].line}`);
  try {
    return documents.map(document => document.toJS() as unknown).find(value => value !== null);
  } catch {
    return refuse('kubeconfig', 'has too many aliases, or one without an anchor');
  }
}

/** One context's connection. Nothing that the file names is run or read. */
export function readKubeconfig(
  text: string,
  context: string | undefined,
  preflight: Preflight,
): KubeConnection {
  const { kubeconfig } = parseInput(z.object({ kubeconfig: kubeconfigSchema }), {
    kubeconfig: parseYaml(text),
  });
  const names = kubeconfig.contexts.map(each => each.name);
  const wanted = context || kubeconfig['current-context'] || (names.length === 1 && names[0]);
  const chosen = kubeconfig.contexts.find(each => each.name === wanted)?.context;
  if (!chosen) refuse('context', `must be one of the kubeconfig's contexts: ${names.join(', ')}`);
  const cluster = kubeconfig.clusters.find(each => each.name === chosen.cluster)?.cluster;
  if (!cluster) refuse('kubeconfig', `does not define the cluster "${chosen.cluster}"`);
  const settings = {
    ...cluster,
    ...kubeconfig.users?.find(each => each.name === chosen.user)?.user,
  };

  for (const [key, problem, remedy] of NOT_SELF_CONTAINED) {
    if (settings[key]) preflight.abort('credential', `The kubeconfig ${problem}`, remedy);
  }
  const decode = (key: string) => {
    const data = settings[key];
    return typeof data === 'string' ? Buffer.from(data, 'base64').toString() : undefined;
  };
  return parseInput(importClusterSchema.shape.connection.unwrap(), {
    server: settings.server,
    serverName: settings['tls-server-name'] ?? undefined,
    proxyUrl: settings['proxy-url'] || undefined,
    ca: decode('certificate-authority-data'),
    token: settings.token ?? undefined,
    clientCertificate: decode('client-certificate-data'),
    clientKey: decode('client-key-data'),
  });
}
