import { ReconcileContext } from '@atoll/backstage-plugin-atoll-node';
import { brokerTypes, serviceKeyOfRecord } from '@atoll/broker';
import { builtinTypes, MANAGED_LABEL } from '@atoll/kube';
import { brokerNamespaceOf } from './brokerObjects';

/** The watches on one set's broker. `unknown` says why their contents mean nothing. */
export async function observeBroker(set: string, global: string, context: ReconcileContext) {
  const namespace = brokerNamespaceOf(set);
  const byService = { namespace, indexBy: serviceKeyOfRecord };
  const watches = {
    namespaces: await context.observe(global, builtinTypes.namespace, {
      labelSelector: MANAGED_LABEL,
    }),
    members: await context.observe(global, brokerTypes.member, { namespace }),
    gateways: await context.observe(global, brokerTypes.gateway, { namespace }),
    tunnels: await context.observe(global, brokerTypes.tunnels, { namespace }),
    reports: await context.observe(global, brokerTypes.report, { namespace }),
    grants: await context.observe(global, brokerTypes.grant, byService),
    services: await context.observe(global, brokerTypes.service, byService),
    endpoints: await context.observe(global, brokerTypes.endpoints, byService),
  };
  const all = Object.values(watches);
  const unknown =
    all.find(each => each.error)?.error ??
    (all.every(each => each.synced) ? undefined : 'Reading the broker');
  return { ...watches, namespace, unknown };
}

export type ObservedBroker = Awaited<ReturnType<typeof observeBroker>>;
