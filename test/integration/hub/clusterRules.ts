import { KubeClient } from '@atoll/kube';
import { waitFor } from '../../lab';

/** As the cluster's own authorizer has it. */
export async function mayReadSecrets(cluster, user, namespace, group) {
  const client = new KubeClient(cluster.connection);
  const resourceAttributes = { namespace, verb: 'get', resource: 'secrets' };
  const body = { spec: { user, groups: group && [group], resourceAttributes } };
  const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
  return (await client.request('POST', path, { body }).finally(() => client.close())).status
    .allowed;
}

/** Has the cluster refuse to write a kind of the core group. It gives the function that ends that. */
export async function refuseWrites(cluster, resource) {
  const client = new KubeClient(cluster.connection);
  const object = (kind, spec) => ({
    ...{ apiVersion: 'admissionregistration.k8s.io/v1', kind, spec },
    metadata: { name: `refuse-${resource}` },
  });
  const rule = {
    apiGroups: [''],
    apiVersions: ['v1'],
    operations: ['CREATE', 'UPDATE'],
    resources: [resource],
  };
  const policy = object('ValidatingAdmissionPolicy', {
    matchConstraints: { resourceRules: [rule] },
    validations: [{ expression: 'false', message: 'Not today' }],
  });
  const binding = object('ValidatingAdmissionPolicyBinding', {
    policyName: policy.metadata.name,
    validationActions: ['Deny'],
  });
  for (const each of [policy, binding]) await client.apply(each, 'test');
  const trial = { query: { dryRun: 'All' }, body: { metadata: { name: 'trial' } } };
  await waitFor('the policy', () =>
    client.request('POST', `/api/v1/namespaces/default/${resource}`, trial).then(
      () => false,
      error => error.message.includes('Not today'),
    ),
  );
  return () => client.delete(binding).finally(() => client.close());
}
