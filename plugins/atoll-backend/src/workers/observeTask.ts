import { ClusterTask, ObservedSelection } from '@atoll/backstage-plugin-atoll-node';
import { KubeObject, KubeType } from '@atoll/kube';
import { compact } from 'lodash';

export interface ObserveOrder {
  type: KubeType;
  selection: ObservedSelection;
}

const namespaceOf = ({ metadata }: KubeObject) => metadata.namespace ?? '';

/** Reports the objects that a planner's `observe` asks for. */
export const observeTask: ClusterTask<ObserveOrder, KubeObject[]> = {
  name: 'observe',
  async run({ type, selection: { only: { namespace, name } = {}, ...selection } }, context) {
    const watched = await context.watch(type, { ...selection, indexBy: namespaceOf });
    if (name !== undefined) return { output: compact([watched.get({ namespace, name })]) };
    return { output: namespace === undefined ? watched.items() : watched.indexed(namespace) };
  },
};
