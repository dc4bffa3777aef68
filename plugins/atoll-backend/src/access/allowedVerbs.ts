import { Resource } from '@atoll/backstage-plugin-atoll-common';
import { KindRegistration, RequestContext } from '@atoll/backstage-plugin-atoll-node';
import { Access } from './Access';
import { forbidWrite } from './roleRules';

/**
 * Asks the policy once, and returns what tells the verbs that roles and policy leave the caller on
 * a resource. Whether its state allows one is found out only by trying.
 */
export async function allowedVerbs(
  registration: KindRegistration,
  access: Access,
  context: RequestContext,
) {
  const { kind, actions = {} } = registration;
  const { caller } = access;

  async function roleAllows(verb: string, resource: Resource): Promise<boolean> {
    const isDraft = kind.isDraft?.(resource);
    if (verb === 'delete') return !forbidWrite(caller, registration, { previous: resource });
    if (resource.metadata.deletionTimestamp) return false;
    // Writing a draft creates the resource.
    if (verb === 'create')
      return Boolean(isDraft) && !forbidWrite(caller, registration, { input: resource });
    if (verb !== 'update') return !(await actions[verb]?.forbid(context, resource));
    if (resource.metadata.managedBy || registration.writtenByAtoll) return false;
    return !forbidWrite(caller, registration, { input: resource, previous: resource });
  }

  const policies = await Promise.all(
    ['create', 'update', 'delete', ...Object.keys(actions)].map(async verb => ({
      verb,
      denies: await access.policy(kind, verb),
    })),
  );
  return async (resource: Resource): Promise<string[]> => {
    const verbs = [];
    for (const { verb, denies } of policies) {
      if (!denies(resource) && (await roleAllows(verb, resource))) verbs.push(verb);
    }
    return verbs;
  };
}
