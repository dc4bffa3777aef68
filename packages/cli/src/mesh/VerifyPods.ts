import { setTimeout as delay } from 'node:timers/promises';
import { GATEWAY_LABEL, MESH_NAMESPACE } from '@atoll/broker';
import { builtinTypes, isKubeError, isPodReady, KubeClient, objectPath, Pod } from '@atoll/kube';
import { Member } from './findMembers';

const POLL_MS = 250;
// A pod that this program could not delete ends by itself.
const LIFETIME_SECONDS = 3_600;

async function isOpenShift(client: KubeClient): Promise<boolean> {
  try {
    await client.request('GET', '/apis/security.openshift.io/v1');
    return true;
  } catch (error) {
    if (isKubeError(error, 404)) return false;
    throw error;
  }
}

/** The pods of one `atollctl verify`. They run the agents' image, which every member can pull. */
export class VerifyPods {
  readonly #made: { client: KubeClient; pod: Pod }[] = [];

  constructor(private readonly timeoutMs: number) {}

  /** Resolves with its address. */
  async serve(member: Member): Promise<string> {
    const pod = await this.#start(member, []);
    const running = await this.#until(member, pod, isPodReady);
    return running.status?.podIPs?.map(each => each.ip).find(ip => !ip.includes(':')) ?? '';
  }

  /** Resolves with what it printed. */
  async call(member: Member, addresses: string[]): Promise<string> {
    const pod = await this.#start(member, addresses);
    await this.#until(member, pod, ({ status }) => status?.phase === 'Succeeded');
    return member.client.requestText('GET', `${objectPath(pod, pod.metadata)}/log`);
  }

  async remove(): Promise<void> {
    await Promise.allSettled(this.#made.splice(0).map(({ client, pod }) => client.delete(pod)));
  }

  async #start({ client, image, imagePullSecrets }: Member, addresses: string[]): Promise<Pod> {
    const assignsUser = await isOpenShift(client);
    const notGateway = {
      matchExpressions: [{ key: GATEWAY_LABEL, operator: 'NotIn', values: ['true'] }],
    };
    const container = {
      name: 'verify',
      image,
      imagePullPolicy: 'IfNotPresent',
      args: ['verify', ...addresses],
      readinessProbe: addresses.length
        ? undefined
        : { tcpSocket: { port: 8080 }, periodSeconds: 1 },
      securityContext: {
        runAsNonRoot: true,
        runAsUser: assignsUser ? undefined : 65532,
        seccompProfile: { type: 'RuntimeDefault' },
        readOnlyRootFilesystem: true,
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
      },
    };
    const pod = await client.create<Pod>({
      ...builtinTypes.pod,
      metadata: {
        namespace: MESH_NAMESPACE,
        name: `atoll-verify-${crypto.randomUUID().slice(0, 8)}`,
        // An administrator's pod could otherwise get constraints that assign no user.
        annotations: assignsUser ? { 'openshift.io/required-scc': 'restricted-v2' } : undefined,
      },
      spec: {
        containers: [container],
        imagePullSecrets,
        restartPolicy: 'Never',
        activeDeadlineSeconds: LIFETIME_SECONDS,
        automountServiceAccountToken: false,
        nodeSelector: { 'kubernetes.io/os': 'linux' },
        // From a worker, the packets take the whole way.
        affinity: {
          nodeAffinity: {
            preferredDuringSchedulingIgnoredDuringExecution: [
              { weight: 100, preference: notGateway },
            ],
          },
        },
      },
    });
    this.#made.push({ client, pod });
    return pod;
  }

  async #until(
    { client, cluster }: Member,
    { metadata }: Pod,
    isDone: (pod: Pod) => boolean | undefined,
  ) {
    const deadline = Date.now() + this.timeoutMs;
    for (;;) {
      const pod = await client.get(builtinTypes.pod, metadata);
      if (pod && isDone(pod)) return pod;
      if (!pod || pod.status?.phase === 'Failed' || Date.now() > deadline) {
        const cause =
          pod?.status?.containerStatuses?.[0]?.state?.waiting?.reason ??
          pod?.status?.conditions?.find(each => each.status === 'False')?.message;
        throw new Error(
          `The pod on ${cluster} is ${pod?.status?.phase ?? 'gone'}${cause ? `: ${cause}` : ''}`,
        );
      }
      await delay(POLL_MS);
    }
  }
}
