import { KubeObject, Manifest, Pod } from '@atoll/kube';
import { get } from 'lodash';
import { parseAllDocuments } from 'yaml';

type PodSpec = NonNullable<Pod['spec']>;

const DATA_KINDS = [
  'PersistentVolumeClaim',
  'PersistentVolume',
  'CustomResourceDefinition',
  'Namespace',
];
/** Those that the Pod Security level `baseline` allows. */
const PLAIN_CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SETFCAP|SETGID|SETPCAP|SETUID|SYS_CHROOT)$/;

/** The objects in what Helm has rendered. Helm lets a key come twice. */
export function objectsIn(manifest: string): Manifest[] {
  return parseAllDocuments(manifest, { uniqueKeys: false, merge: true })
    .map(document => document.toJS() as Partial<Manifest> | null)
    .flatMap(object => (Array.isArray(object?.items) ? (object.items as Manifest[]) : [object]))
    .filter((object): object is Manifest => Boolean(object?.kind && object.metadata));
}

/** Deleting it would take people's data along. */
export const containsData = ({ kind }: KubeObject) => DATA_KINDS.includes(kind);

/** Whether its pods need more of their node than the level `baseline` gives. */
export function needsHost(object: Manifest): boolean {
  const places = ['spec.template.spec', 'spec.jobTemplate.spec.template.spec', 'spec'];
  const pod = places
    .map(path => get(object, path) as PodSpec | undefined)
    .find(each => each?.containers);
  if (!pod) return false;
  const containers = [...pod.containers, ...(pod.initContainers ?? [])];
  return [
    ...[pod.hostNetwork, pod.hostPID, pod.hostIPC, pod.volumes?.some(each => each.hostPath)],
    ...containers.flatMap(({ securityContext, ports }) => [
      securityContext?.privileged,
      securityContext?.capabilities?.add?.some(each => !PLAIN_CAPABILITIES.test(each)),
      ports?.some(each => each.hostPort),
    ]),
  ].some(Boolean);
}
