import { Cluster, Step } from '@atoll/backstage-plugin-atoll-common';
import { ProviderState } from '@atoll/backstage-plugin-atoll-node';
import { messageOf } from '@atoll/kube';

const name = "Make Atoll's account";

/** The engine's kubeconfig is read for this alone, and is not kept. */
export async function onboardOnce(
  { status }: Cluster,
  { hasControlPlane }: ProviderState,
  readKubeconfig: () => Promise<string | undefined>,
  onboard: (kubeconfig: string) => string | undefined,
): Promise<Step> {
  if (status.identity) return { name, state: 'Done' };
  if (!hasControlPlane) return { name, state: 'Waiting' };
  try {
    const kubeconfig = await readKubeconfig();
    if (!kubeconfig) return { name, state: 'Running', message: 'Waiting for its kubeconfig' };
    return { name, state: 'Running', message: onboard(kubeconfig) };
  } catch (error) {
    return { name, state: 'Running', message: messageOf(error) };
  }
}
