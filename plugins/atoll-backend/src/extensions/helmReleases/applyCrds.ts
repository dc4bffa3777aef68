import { setTimeout as delay } from 'node:timers/promises';
import { KubeClient, KubeCondition, KubeObject, Manifest } from '@atoll/kube';
import { OrderedInstall } from './HelmReleaseOrder';

/** On what Atoll made from a chart's `crds/`: the release that it follows. */
const HELM_RELEASE_ANNOTATION = 'atoll.dev/release';
const ESTABLISHED_WAIT_MS = 30_000;

type Definition = KubeObject & { status?: { conditions?: KubeCondition[] } };

const helmReleaseNameOf = ({ spec }: OrderedInstall) => `${spec.namespace}/${spec.extension}`;

function isOwn({ metadata }: KubeObject, install: OrderedInstall): boolean {
  const { annotations = {}, creationTimestamp = '', managedFields = [] } = metadata;
  if (HELM_RELEASE_ANNOTATION in annotations)
    return annotations[HELM_RELEASE_ANNOTATION] === helmReleaseNameOf(install);
  // Helm leaves no mark on those that it made itself, for an install from before this annotation.
  const madeAfterMs =
    Date.parse(creationTimestamp) - Date.parse(install.metadata.creationTimestamp);
  return (
    install.status.release !== undefined &&
    madeAfterMs > -1_000 &&
    !('meta.helm.sh/release-name' in annotations) &&
    managedFields.every(each => each.subresource ?? each.manager === 'helm')
  );
}

/**
 * Helm would write a chart's `crds/` over anyone's at an install, and never again. Here those that
 * are missing are made, the chart's own follow it, and someone else's are left alone.
 */
export async function applyCrds(crds: Manifest[], install: OrderedInstall, client: KubeClient) {
  const applied = [];
  for (const crd of crds) {
    const live = await client.get(crd, crd.metadata);
    if (live && !isOwn(live, install)) continue;
    const annotations = {
      ...crd.metadata.annotations,
      [HELM_RELEASE_ANNOTATION]: helmReleaseNameOf(install),
    };
    // Under Helm's name, the fields that Helm set earlier go when the chart drops them.
    applied.push(
      await client.apply({ ...crd, metadata: { ...crd.metadata, annotations } }, 'helm'),
    );
  }
  const deadline = Date.now() + ESTABLISHED_WAIT_MS;
  for (const crd of applied.filter(each => each.kind === 'CustomResourceDefinition')) {
    for (;;) {
      const { conditions = [] } = (await client.get<Definition>(crd, crd.metadata))?.status ?? {};
      if (conditions.some(each => each.type === 'Established' && each.status === 'True')) break;
      if (Date.now() > deadline) {
        const cause = conditions.find(each => each.status === 'False')?.message ?? 'no word of it';
        throw new Error(`The cluster does not serve ${crd.metadata.name}: ${cause}`);
      }
      await delay(100);
    }
  }
}
