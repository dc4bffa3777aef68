import { PolicyObject, Project } from '@atoll/backstage-plugin-atoll-common';
import { RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { mapValues } from 'lodash';

type Texts = Record<string, string>;

/** With `change` applied to each value of each Secret. */
const mapSecrets = (objects: PolicyObject[], change: (value: string, place: string) => string) =>
  objects.map(object => {
    const changed = (side: 'data' | 'stringData') =>
      (object[side] as Texts | undefined) &&
      mapValues(object[side] as Texts, (value, key) =>
        change(value, `${side}.${key} of Secret ${object.metadata.name}`),
      );
    if (object.kind !== 'Secret') return object;
    return { ...object, data: changed('data'), stringData: changed('stringData') };
  });

function valuesIn(spec?: Project['spec']): Texts {
  const found: Texts = {};
  mapSecrets(spec?.policy?.objects ?? [], (value, place) => (found[place] = value));
  return found;
}

/** Keeps the values of a policy's Secrets out of the project, which its members read, and out of its history. */
export async function hidePolicySecrets(
  spec: Project['spec'],
  previous: Project['spec'] | undefined,
  context: RequestContext,
) {
  if (!spec.policy?.objects) return {};
  const { references, secrets } = await context.hideSecrets(valuesIn(spec), valuesIn(previous));
  const objects = mapSecrets(spec.policy.objects, (_, place) => references[place] ?? '');
  return { spec: { ...spec, policy: { ...spec.policy, objects } }, secrets };
}
