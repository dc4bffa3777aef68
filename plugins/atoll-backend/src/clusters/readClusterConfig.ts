import { compareMinors, dnsLabel, VersionRange } from '@atoll/backstage-plugin-atoll-common';
import { readAgentImage, readDurationMs } from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';

const OLDEST_TESTED = '1.30';

export interface ClusterConfig {
  isSingleCluster: boolean;
  agentImage: string;
  versions: VersionRange;
  tokenRotationMs: number;
  expiryWarningMs: number;
  hubUrl: string;
  hubCa?: string;
  replicaUrl?: string;
  /** The hub runs in a pod, and takes that cluster as its global one under this name. */
  ownClusterName?: string;
}

function readVersions(config: RootConfigService): VersionRange {
  const read = (end: keyof VersionRange) => {
    const key = `atoll.clusters.versions.${end}`;
    const value = config.getOptional(key);
    if (value === undefined) return undefined;
    // Unquoted, YAML reads 1.30 as 1.3.
    if (typeof value === 'string' && /^\d+\.\d+$/.test(value)) return value;
    throw new Error(`${key} must be a minor version in quotes, such as '${OLDEST_TESTED}'`);
  };
  const [min, max] = [read('min') ?? OLDEST_TESTED, read('max')];
  if (!max || compareMinors(min, max) <= 0) return { min, max };
  throw new Error(`atoll.clusters.versions: min ${min} is above max ${max}`);
}

function readUrl(config: RootConfigService, key: string): string | undefined {
  const url = config.getOptionalString(key);
  const parsed = URL.parse(url ?? '');
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed.href.replace(/\/$/, '');
  if (url === undefined) return undefined;
  throw new Error(`${key} is "${url}". It must be an http:// or https:// address`);
}

/** Why a connector must not dial this address, or nothing if it may. */
export function exposureOf(hubUrl: string): string | undefined {
  const { protocol, hostname } = new URL(hubUrl);
  if (protocol === 'https:' || /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)) return undefined;
  return `is ${hubUrl}, over which a cluster's first credential would travel in clear. It must be an https:// address`;
}

export function readClusterConfig(config: RootConfigService): ClusterConfig {
  const mode = config.getOptionalString('atoll.deploymentMode') ?? 'multi-cluster';
  if (mode !== 'multi-cluster' && mode !== 'single-cluster') {
    throw new Error(`atoll.deploymentMode must be multi-cluster or single-cluster, not "${mode}"`);
  }
  const ownClusterName = config.getOptionalString('atoll.clusters.ownClusterName');
  const problem = dnsLabel().optional().safeParse(ownClusterName).error?.issues[0]?.message;
  if (problem) throw new Error(`atoll.clusters.ownClusterName ${problem}`);
  const hubUrl = readUrl(config, 'atoll.registration.hubUrl');
  const exposure = hubUrl && exposureOf(hubUrl);
  if (exposure) throw new Error(`atoll.registration.hubUrl ${exposure}`);
  return {
    ownClusterName,
    isSingleCluster: mode === 'single-cluster',
    agentImage: readAgentImage(config),
    versions: readVersions(config),
    tokenRotationMs: readDurationMs(config, 'atoll.clusters.tokenRotation', { days: 30 }),
    expiryWarningMs: readDurationMs(config, 'atoll.clusters.expiryWarning', { days: 14 }),
    hubUrl: hubUrl ?? readUrl(config, 'backend.baseUrl') ?? '',
    hubCa: config.getOptionalString('atoll.registration.hubCa'),
    replicaUrl: readUrl(config, 'atoll.registration.replicaUrl'),
  };
}
