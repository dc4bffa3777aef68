import { KubeClient } from '@atoll/kube';
import type { Lab } from '../Lab';
import { waitFor } from '../processes/waitFor';
import { engineCrds, KAMAJI } from './engineCrds';
import { LAB_CLASSES } from './labClasses';
import { capiClusterType, reconcileCapiCluster } from './reconcileCapiCluster';
import { reconcileTenant, tenantType } from './reconcileTenant';
import { MANAGER, StandIn } from './StandIn';

/** Runs the stand-ins for Cluster API and Kamaji on one of the lab's clusters. Gives what stops them. */
export async function startEngines(lab: Lab, host: string): Promise<() => Promise<void>> {
  const kube = new KubeClient(lab.cluster(host).connectionOf('system'));
  for (const crd of engineCrds()) await kube.apply(crd, MANAGER);
  const dataStore = { apiVersion: KAMAJI, kind: 'DataStore', metadata: { name: 'default' } };
  for (const object of [...LAB_CLASSES, dataStore])
    await waitFor(`the kind ${object.kind}`, () => kube.apply(object, MANAGER));

  const surroundings = { lab, kube };
  const standIns = [
    new StandIn(surroundings, capiClusterType, object =>
      reconcileCapiCluster(object, surroundings),
    ),
    new StandIn(surroundings, tenantType, object => reconcileTenant(object, surroundings)),
  ];
  return async () => {
    await Promise.all(standIns.map(each => each.stop()));
    kube.close();
  };
}
