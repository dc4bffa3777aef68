import { atollPermission, STANDARD_VERBS } from '@atoll/backstage-plugin-atoll-common';
import { atollResourceRef, atollRules, parseResourceKey } from '@atoll/backstage-plugin-atoll-node';
import { PermissionsRegistryService } from '@backstage/backend-plugin-api';
import { KindRegistry } from '../kinds/KindRegistry';
import { Store } from '../store/Store';
import { subjectOf } from './Access';

/** To the permission framework, a resource is `Kind/name` or `Kind/project/name`. */
export function registerPermissions(
  store: Store,
  registry: KindRegistry,
  permissions: PermissionsRegistryService,
): void {
  async function findSubject(key: string) {
    const name = parseResourceKey(key);
    const kind = registry.find(name.kind)?.kind;
    const resource = kind && (await store.get(kind, name));
    return resource && subjectOf(kind, resource);
  }
  permissions.addResourceType({
    resourceRef: atollResourceRef,
    rules: Object.values(atollRules),
    permissions: registry
      .all()
      .flatMap(({ kind, actions = {} }) =>
        [...STANDARD_VERBS, ...Object.keys(actions)].map(verb => atollPermission(kind, verb)),
      ),
    getResources: keys => Promise.all(keys.map(findSubject)),
  });
}
