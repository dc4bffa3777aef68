import { ProjectNamespace } from '@atoll/backstage-plugin-atoll-common';

/** What ends with a namespace, on each cluster, with the use that its quota there reports. */
export function describeContents({ spec, status }: ProjectNamespace): string {
  const places = spec.clusters.map(({ name }) => {
    const used = Object.entries(status.clusters?.find(each => each.name === name)?.used ?? {})
      .filter(([, amount]) => amount !== '0')
      .map(([key, amount]) => `${key} ${amount}`);
    return used.length ? `${name} (in use: ${used.join(', ')})` : name;
  });
  return `its workloads, volume claims, Secrets and all else in it on ${places.join(', ')}`;
}
