import {
  Project,
  PROJECT_LABEL,
  ProjectNamespace,
  refuse,
  selects,
} from '@atoll/backstage-plugin-atoll-common';
import {
  readNamespace,
  readyClient,
  RequestContext,
  Write,
} from '@atoll/backstage-plugin-atoll-node';
import { isSame, KubeClient, KubeObject, kubeType, listIfAny, messageOf } from '@atoll/kube';
import { NotAllowedError } from '@backstage/errors';
import { omit } from 'lodash';

type Labels = Record<string, string>;
type Scope = { namespaceSelector?: Parameters<typeof selects>[0] };
type Guard = KubeObject & {
  webhooks?: Scope[];
  spec?: { matchConstraints?: Scope; matchResources?: Scope };
};

/** Mutating webhooks are left out: whether pods get a sidecar is the team's choice. */
const GUARDS = [
  'ValidatingWebhookConfiguration',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
];

/** Names a rule of admission that covers a namespace with the first labels, and not with the second. */
async function findEscaped(client: KubeClient, before: Labels, after: Labels) {
  const isEscaped = ({ namespaceSelector = {} }: Scope = {}) =>
    selects(namespaceSelector, before) && !selects(namespaceSelector, after);
  for (const kind of GUARDS) {
    const guards = await listIfAny<Guard>(
      client,
      kubeType('admissionregistration.k8s.io/v1', kind),
    );
    const escaped = guards.find(({ webhooks = [], spec }) =>
      [...webhooks, spec?.matchConstraints, spec?.matchResources].some(isEscaped),
    );
    if (escaped) return `${kind} "${escaped.metadata.name}"`;
  }
  return undefined;
}

/** No list of keys knows every tool, so the clusters are asked what a team's labels would switch off. */
export async function refuseExemption(
  { input, previous }: Write<ProjectNamespace['spec'], unknown>,
  project: Project,
  context: RequestContext,
): Promise<void> {
  if (context.caller.platformRole === 'admin') return;
  const { name } = input.metadata;
  const labelsOn = (cluster: string, spec?: ProjectNamespace['spec']) =>
    (spec?.mode !== 'observe' &&
      spec?.clusters.some(each => each.name === cluster) &&
      spec.labels) ||
    {};

  async function escapedOn(cluster: string) {
    const [before, after] = [labelsOn(cluster, previous?.spec), labelsOn(cluster, input.spec)];
    if (isSame(before, after)) return undefined;
    const live = await readNamespace(context, cluster, name);
    const others = {
      ...omit(live?.metadata.labels, Object.keys(before)),
      ...project.spec.policy?.labels,
      ...{ 'kubernetes.io/metadata.name': name, [PROJECT_LABEL]: project.metadata.name },
    };
    const client = await readyClient(context, cluster);
    return findEscaped(client, { ...others, ...before }, { ...others, ...after });
  }

  const checks = input.spec.clusters
    .filter(each => project.spec.clusters.some(own => own.name === each.name))
    .map(async ({ name: cluster }) => {
      const escaped = await escapedOn(cluster).catch((error: unknown) =>
        refuse(
          'spec.labels',
          `${cluster} must answer before the labels change, since one could exempt the namespace from its rules: ${messageOf(error)}. Leave them as they are for now, or ask a platform admin`,
        ),
      );
      if (escaped)
        throw new NotAllowedError(
          `Only platform admins may change these labels, since they take ${name} out of the ${escaped} on ${cluster}`,
        );
    });
  await Promise.all(checks);
}
