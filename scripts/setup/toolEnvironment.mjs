import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export function cacheDirectory() {
  return resolve(process.env.ATOLL_CACHE || join(homedir(), '.cache', 'atoll'));
}

/**
 * The environment in which every task runs.
 *
 * @param {{root: string, cache: string, tools: string}} directories
 * @returns {NodeJS.ProcessEnv}
 */
export function toolEnvironment({ root, cache, tools }) {
  const path = [join(tools, 'bin'), join(root, 'node_modules', '.bin'), process.env.PATH];
  return {
    ...registrySettings(),
    // The tests start Node hundreds of times.
    NODE_COMPILE_CACHE: join(cache, 'compiled'),
    ...process.env,
    PATH: [...path, '/usr/sbin', '/sbin'].filter(Boolean).join(delimiter),
    ATOLL_CACHE: cache,
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
    // Native addons compile against these headers instead of downloading others.
    npm_config_nodedir: tools,
  };
}

/** Neither Corepack nor Yarn reads npm's configuration, where a mirror is usually named. */
function registrySettings() {
  const registry =
    process.env.npm_config_registry ??
    spawnSync('npm', ['config', 'get', 'registry'], {
      cwd: homedir(),
      encoding: 'utf8',
    }).stdout?.trim();
  if (!registry || !URL.canParse(registry)) return {};
  const { protocol, hostname } = new URL(registry);
  return {
    COREPACK_NPM_REGISTRY: registry.replace(/\/$/, ''),
    YARN_NPM_REGISTRY_SERVER: registry,
    ...(protocol === 'http:' && { YARN_UNSAFE_HTTP_WHITELIST: hostname }),
  };
}
