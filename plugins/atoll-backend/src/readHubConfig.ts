import { ExtensionDefinition, readDurationMs } from '@atoll/backstage-plugin-atoll-node';
import { RootConfigService } from '@backstage/backend-plugin-api';
import { PlatformRoles } from './access/roleRules';
import { ClusterConfig, readClusterConfig } from './clusters/readClusterConfig';
import { readExtensions } from './extensions/catalog/readExtensions';

const MIN_KEY_LENGTH = 32;

export interface HubConfig {
  encryptionKeys: [string, ...string[]];
  platformRoles: PlatformRoles;
  groupRefreshMs: number;
  historyRetentionMs?: number;
  helmBinary: string;
  extensions: ExtensionDefinition[];
  metricsListener?: { host: string; port: number };
  clusters: ClusterConfig;
}

function readRefs(config: RootConfigService, key: string): string[] {
  const refs = (config.getOptionalStringArray(key) ?? []).map(ref => ref.toLowerCase());
  const bad = refs.find(ref => !/^((user|group):[^/]+\/[^/]+|service:.+)$/.test(ref));
  if (bad === undefined) return refs;
  throw new Error(`${key}: "${bad}" must be a full reference, such as group:default/platform`);
}

/** Replicas and the catalog learn of removals from the history, so it must outlast their outages. */
function readRetentionMs(config: RootConfigService): number | undefined {
  const key = 'atoll.history.retention';
  if (!config.has(key)) return undefined;
  const ms = readDurationMs(config, key, {});
  if (ms < 7 * 86_400_000) throw new Error(`${key} must be at least 7 days`);
  return ms;
}

export function readHubConfig(config: RootConfigService): HubConfig {
  const [current, ...older] = config.getOptionalStringArray('atoll.encryptionKeys') ?? [];
  if (!current || [current, ...older].some(key => key.length < MIN_KEY_LENGTH)) {
    throw new Error(
      `atoll.encryptionKeys must list keys of at least ${MIN_KEY_LENGTH} characters. Make one with: openssl rand -base64 32`,
    );
  }
  const port = config.getOptionalNumber('atoll.metrics.port');
  const host = config.getOptionalString('atoll.metrics.host') ?? '127.0.0.1';
  return {
    metricsListener: port ? { host, port } : undefined,
    clusters: readClusterConfig(config),
    encryptionKeys: [current, ...older],
    platformRoles: {
      admins: readRefs(config, 'atoll.access.admins'),
      auditors: readRefs(config, 'atoll.access.auditors'),
    },
    groupRefreshMs: readDurationMs(config, 'atoll.access.groupRefresh', { seconds: 30 }),
    historyRetentionMs: readRetentionMs(config),
    helmBinary: config.getOptionalString('atoll.helm.binary') ?? 'helm',
    extensions: readExtensions(config.getOptional('atoll.extensions')),
  };
}
