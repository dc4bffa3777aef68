import { Provision, refuse } from '@atoll/backstage-plugin-atoll-common';
import { builtinTypes, describeObject, KubeClient } from '@atoll/kube';
import { konnectivityNodePort } from './tenantControlPlane';

const USUAL = { min: 30_000, max: 32_767 };

/** Kamaji says only in its log that a port cannot be had, and the port cannot change later. Gives warnings. */
export async function checkNodePorts(client: KubeClient, { controlPlane }: Provision) {
  const { serviceType, port } = controlPlane ?? {};
  if (serviceType !== 'NodePort' || !port) return [];
  const wanted = [port, konnectivityNodePort(port)];
  const needs = `It needs the node ports ${wanted.join(' and ')}`;
  for (const service of (await client.list(builtinTypes.service)).items) {
    const taken = service.spec?.ports?.find(each => wanted.includes(each.nodePort ?? 0));
    if (taken)
      refuse(
        'spec.provision.controlPlane.port',
        `${needs}, and ${describeObject(service)} has ${taken.nodePort}`,
      );
  }
  return wanted.every(each => each >= USUAL.min && each <= USUAL.max)
    ? []
    : [`${needs}. By default, Kubernetes gives only those from ${USUAL.min} to ${USUAL.max}`];
}
