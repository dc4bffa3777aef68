import { objectPath } from '@atoll/kube';
import { mapValues, omit, pickBy } from 'lodash';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import * as z from 'zod';
import { brokerTypes } from './records';

const FORMATS = { ipv4: 'ipv4', cidrv4: 'cidr', 'date-time': 'date-time' };

/** The part of a JSON schema that an API server takes. The readers add the defaults, and drop unknown fields. */
function toStructural(schema) {
  const { anyOf, format, properties, items, additionalProperties: values } = schema;
  if (anyOf) return { 'x-kubernetes-int-or-string': true };
  const rest = omit(schema, '$schema', 'default', 'propertyNames', format ? 'pattern' : []);
  return {
    ...pickBy(rest, value => Math.abs(value) !== Number.MAX_SAFE_INTEGER),
    ...(format && { format: FORMATS[format] }),
    ...(properties && { properties: mapValues(properties, toStructural) }),
    ...(items && { items: toStructural(items) }),
    // An apply then replaces the whole map.
    ...(values && {
      additionalProperties: toStructural(values),
      'x-kubernetes-map-type': 'atomic',
    }),
  };
}

/** The CRD of one of the broker's kinds. `columns` are the fields that `kubectl get` prints. */
function crdOf(type, columns) {
  const [group, version] = type.apiVersion.split('/');
  const plural = objectPath(type, {}).split('/').at(-1);
  const spec = toStructural(z.toJSONSchema(type.schema, { io: 'input' }));
  const additionalPrinterColumns = [
    ...columns.map(name => ({
      name,
      type: spec.properties[name].type === 'integer' ? 'integer' : 'string',
      jsonPath: `.spec.${name}`,
    })),
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ];
  const schema = { openAPIV3Schema: { type: 'object', required: ['spec'], properties: { spec } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    // Deleting it would delete every record.
    metadata: { name: `${plural}.${group}`, annotations: { 'helm.sh/resource-policy': 'keep' } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: type.kind, plural, categories: ['atoll'] },
      versions: [{ name: version, served: true, storage: true, additionalPrinterColumns, schema }],
    },
  };
}

const COLUMNS = {
  policy: ['exports'],
  member: ['podCidrs', 'serviceCidrs'],
  grant: ['expiresAt', 'namespace', 'service'],
  gateway: ['address', 'connectedTo', 'term'],
  tunnels: ['droppedPackets', 'node'],
  service: ['type'],
  endpoints: ['cluster'],
  report: ['epoch'],
  calls: ['since'],
};

const HEADER =
  '# Generated from packages/broker/src/records.ts by "node scripts/run.mjs exec vitest run crds --update".\n';

test("the broker's chart has the CRDs that the records' schemas give", async () => {
  const documents = Object.entries(brokerTypes).map(([name, type]) =>
    stringify(crdOf(type, COLUMNS[name]), { aliasDuplicateObjects: false, lineWidth: 0 }),
  );
  await expect(HEADER + documents.join('---\n')).toMatchFileSnapshot(
    '../../charts/atoll-broker/templates/records.yaml',
  );
});
