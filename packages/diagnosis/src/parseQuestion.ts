const LABEL = '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?';
const SERVICE = new RegExp(`^(${LABEL})\\.(${LABEL})(?:\\.svc(?:\\.clusterset\\.local\\.?)?)?$`);
const PATH = new RegExp(`^(${LABEL})/(${LABEL})$`);

/** Can pods in the cluster `from` call this service? */
export interface Question {
  namespace: string;
  service: string;
  from: string;
  /** The namespace that those pods are in. */
  fromNamespace?: string;
}

/** Takes the service as `NAME.NAMESPACE`, its whole DNS name, or `NAMESPACE/NAME`, and the caller as `CLUSTER` or `CLUSTER/NAMESPACE`. */
export function parseQuestion(input: unknown): Question | undefined {
  const { service, from } = input as { service?: unknown; from?: unknown };
  if (service === undefined && from === undefined) return undefined;
  if (typeof service !== 'string' || typeof from !== 'string') {
    throw new Error(
      'Give both the service and the cluster that calls it: --service NAME.NAMESPACE --from CLUSTER',
    );
  }
  const typed = service.trim().toLowerCase();
  const [name, namespace] =
    SERVICE.exec(typed)?.slice(1) ?? PATH.exec(typed)?.slice(1).reverse() ?? [];
  if (!name || !namespace)
    throw new Error(`The service must be NAME.NAMESPACE, and "${service}" is not`);
  if (!from.includes('/')) return { namespace, service: name, from };
  const [cluster, fromNamespace] = PATH.exec(from.trim())?.slice(1) ?? [];
  if (!cluster)
    throw new Error(`The caller must be CLUSTER or CLUSTER/NAMESPACE, and "${from}" is not`);
  return { namespace, service: name, from: cluster, fromNamespace };
}
