import {
  CALL_PARTS,
  CallRules,
  callRulesName,
  CALLS_LABEL,
  NAMESPACE_PROJECT_LABEL,
  parseCallRules,
  parseProjects,
  PROJECTS_CONFIG_MAP,
} from '@atoll/broker';
import { builtinTypes, ConfigMap, KubeObject, WatchCache } from '@atoll/kube';
import { ClusterContext } from '../../runtime/Agent';
import { CacheGroup } from '../../runtime/CacheGroup';

export interface KnownRules {
  /** In the order of `CALL_PARTS`. */
  parts: CallRules[];
  projects: [namespace: string, project: string][];
}

const NO_RULES: CallRules = { called: [], served: [] };

const labelOf = (namespace?: KubeObject) => namespace?.metadata.labels?.[NAMESPACE_PROJECT_LABEL];

/** The gateway's rules for calls, and the project that each namespace is in. */
export class RuleWatch {
  readonly #caches = new CacheGroup();
  readonly #configMaps: WatchCache<ConfigMap>;
  readonly #namespaces: WatchCache;
  readonly #parsed = new WeakMap<ConfigMap, CallRules | undefined>();

  constructor(
    private readonly context: ClusterContext,
    onChange: () => void,
  ) {
    const { local, namespace } = context;
    this.#configMaps = this.#caches
      .watch(local, builtinTypes.configMap, { namespace, labelSelector: CALLS_LABEL })
      .onChange(onChange);
    this.#namespaces = this.#caches
      .watch<KubeObject>(local, builtinTypes.namespace, {
        ...{ labelSelector: NAMESPACE_PROJECT_LABEL, metadataOnly: true },
        essenceOf: labelOf,
      })
      .onChange(onChange);
  }

  get problem(): string | undefined {
    return this.#caches.problem();
  }

  /**
   * What is missing stays as it was `before`, until its writer puts it back. A namespace counts when the
   * hub lists it and it has the label too: others can set a label, and a name can pass to someone else.
   */
  read(before?: KnownRules): KnownRules | undefined {
    if (!this.#caches.synced) return before;
    const listed = parseProjects(this.#get(PROJECTS_CONFIG_MAP)) ?? before?.projects ?? [];
    return {
      parts: CALL_PARTS.map((part, at) => this.#rulesOf(part) ?? before?.parts[at] ?? NO_RULES),
      projects: listed.filter(
        ([name, project]) => labelOf(this.#namespaces.get({ name })) === project,
      ),
    };
  }

  stop(): void {
    this.#caches.stop();
  }

  #get(name: string): ConfigMap | undefined {
    return this.#configMaps.get({ namespace: this.context.namespace, name });
  }

  #rulesOf(part: string): CallRules | undefined {
    const configMap = this.#get(callRulesName(part));
    if (configMap && !this.#parsed.has(configMap))
      this.#parsed.set(configMap, parseCallRules(configMap));
    return configMap && this.#parsed.get(configMap);
  }
}
