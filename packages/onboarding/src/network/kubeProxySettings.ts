import { parseDocument } from 'yaml';
import { z } from 'zod';
import { NetworkFacts } from './NetworkSigns';

/** The value of the last `--name=value` or `--name value` in a command line. */
export const flagOf = (command: string | undefined, name: string) =>
  [...(command ?? '').matchAll(new RegExp(`(?:^|[\\s=-])${name}[= ]["']?([^\\s"']+)`, 'g'))].at(
    -1,
  )?.[1];

const words = z.array(z.string());

function wordsOf(json = '[]'): string[] {
  try {
    return words.parse(JSON.parse(json));
  } catch {
    return [];
  }
}

/** What k3s or RKE2 was started with, on all nodes. Empty on any other cluster. */
export function rancherArguments({ nodes }: NetworkFacts): string {
  const texts = nodes.map(
    ({ metadata: { annotations } }) =>
      annotations?.['k3s.io/node-args'] ?? annotations?.['rke2.io/node-args'],
  );
  return [...new Set(texts)].flatMap(text => wordsOf(text)).join(' ');
}

/** `mode` is missing where the cluster shows no kube-proxy. */
export function kubeProxySettings(facts: NetworkFacts): { mode?: string; clusterCidrs: string[] } {
  const file = facts.kubeProxy?.data?.['config.conf'] ?? facts.proxy?.config;
  const document = parseDocument(file ?? '');
  const command = [facts.proxy?.command, rancherArguments(facts)].filter(Boolean).join(' ');
  function setting(key: string, flag: string): string | undefined {
    const value = document.get(key);
    return typeof value === 'string' && value ? value : flagOf(command, flag);
  }
  const isShown = file !== undefined || (command && !command.includes('--disable-kube-proxy'));
  return {
    mode: isShown ? (setting('mode', 'proxy-mode') ?? 'iptables') : undefined,
    clusterCidrs: setting('clusterCIDR', 'cluster-cidr')?.split(',') ?? [],
  };
}
