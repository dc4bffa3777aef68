import { infrastructureSchema } from '@atoll/backstage-plugin-atoll-common';
import { OfferedClass } from '@atoll/backstage-plugin-atoll-node';
import { CapiClass, POOL_TYPES } from './clusterApiTypes';

const INFRASTRUCTURE = 'atoll.dev/infrastructure';
const MACHINES_VARIABLE = 'atoll.dev/machines-variable';

export function describeClass({ metadata, spec, status }: CapiClass): OfferedClass {
  const { [INFRASTRUCTURE]: marked = 'ipi', [MACHINES_VARIABLE]: machines = 'machines' } =
    metadata.annotations ?? {};
  const infrastructure = infrastructureSchema.safeParse(marked).data;
  const discovered = (status?.variables ?? []).flatMap(({ name, definitions }) =>
    definitions.map(each => ({ ...each, name })),
  );
  const byName = new Map([...discovered, ...(spec.variables ?? [])].map(each => [each.name, each]));
  const machinesVariable = infrastructure === 'upi' ? machines : undefined;

  function problem() {
    if (!infrastructure) return `Its annotation ${INFRASTRUCTURE} must be ipi or upi`;
    if (machinesVariable && !byName.has(machinesVariable)) {
      return `It is marked upi, and has no variable "${machinesVariable}". Name the one that lists machines in the annotation ${MACHINES_VARIABLE}`;
    }
    const broken = status?.conditions?.find(
      each => each.type === 'VariablesReady' && each.status === 'False',
    );
    return broken && `Its variables are not ready: ${broken.message}`;
  }
  return {
    name: metadata.name,
    problem: problem(),
    spec: {
      namespace: metadata.namespace,
      infrastructure: infrastructure ?? 'ipi',
      machinesVariable,
      versions: spec.kubernetesVersions,
      workerClasses: [
        ...new Set(POOL_TYPES.flatMap(type => spec.workers?.[type] ?? []).map(each => each.class)),
      ],
      variables: [...byName.values()].map(({ name, required, schema }) => ({
        name,
        required: required || name === machinesVariable,
        schema: schema.openAPIV3Schema,
      })),
    },
  };
}
