import { GATEWAY_LABEL, MESH_NAMESPACE } from '@atoll/broker';
import { isNodeReady, isPodReady, Pod } from '@atoll/kube';
import { MemberFacts } from './readMember';

export const gatewayNodes = ({ nodes }: MemberFacts) =>
  nodes.filter(node => node.metadata.labels?.[GATEWAY_LABEL] === 'true');

export const podsOf = ({ pods }: MemberFacts, component: string) =>
  pods.filter(pod => pod.metadata.labels?.['app.kubernetes.io/component'] === component);

/** With the reason that the cluster gives. */
export function whyNotReady(
  { metadata: { name }, spec, status }: Pod,
  { nodes }: MemberFacts,
): string {
  const node = nodes.find(each => each.metadata.name === spec?.nodeName);
  if (node && !isNodeReady(node)) return `The node of ${name}, ${node.metadata.name}, is down`;
  const { reason, message } =
    status?.containerStatuses?.find(each => each.state?.waiting)?.state?.waiting ??
    status?.conditions?.find(each => each.type === 'PodScheduled' && each.status === 'False') ??
    {};
  const said = reason
    ? `${name} is in ${reason}${message ? `: ${message}` : ''}`
    : `${name} is not ready`;
  return `${said}. Its log may say more: kubectl -n ${MESH_NAMESPACE} logs ${name}`;
}

/** What stands in the way, if no gateway's pod is ready. */
export function whyNoGateway(facts: MemberFacts): string | undefined {
  const pods = podsOf(facts, 'gateway');
  if (!gatewayNodes(facts).length) return `Label a node with ${GATEWAY_LABEL}=true`;
  if (!pods[0])
    return `See why it has no pod: kubectl -n ${MESH_NAMESPACE} describe daemonset atoll-gateway`;
  return pods.some(isPodReady) ? undefined : whyNotReady(pods[0], facts);
}
