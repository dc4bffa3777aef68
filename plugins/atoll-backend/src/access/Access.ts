import {
  atollPermission,
  Caller,
  projectOf,
  Resource,
  ResourceInput,
  ResourceKind,
  ResourceName,
} from '@atoll/backstage-plugin-atoll-common';
import { atollRules, PolicySubject } from '@atoll/backstage-plugin-atoll-node';
import { BackstageCredentials, PermissionsService } from '@backstage/backend-plugin-api';
import { NotAllowedError } from '@backstage/errors';
import { AuthorizeResult } from '@backstage/plugin-permission-common';
import { createConditionAuthorizer } from '@backstage/plugin-permission-node';

type Named = Pick<ResourceInput, 'metadata'>;

/** Says that the policy denies it for this resource or, without one, for all. Else nothing. */
export type Policy = ((resource?: Named) => string | undefined) & { allowsAll: boolean };

/** A refusal that enters the history of the resource that it is about. */
export class AccessDenied extends NotAllowedError {
  readonly target: ResourceName & { kind: string };

  constructor({ kind }: ResourceKind, { name, project }: ResourceName, message: string) {
    super(message);
    this.target = { kind, name, project };
  }
}

export function subjectOf(kind: ResourceKind, resource: Named): PolicySubject {
  const { name, labels } = resource.metadata;
  return { name, labels, project: projectOf(kind, resource as Resource) };
}

const isAllowed = createConditionAuthorizer<PolicySubject, object>(Object.values(atollRules));

/** A caller's roles, and the portal's permission policy, which can only take away from them. */
export class Access {
  constructor(
    readonly caller: Caller,
    readonly credentials: BackstageCredentials,
    private readonly permissions: PermissionsService,
  ) {}

  /** Asks once. The answer can then be applied inside a transaction. */
  async policy(kind: ResourceKind, verb: string): Promise<Policy> {
    const permission = atollPermission(kind, verb);
    const [decision = { result: AuthorizeResult.DENY }] =
      await this.permissions.authorizeConditional([{ permission }], {
        credentials: this.credentials,
      });
    const denial = (resource?: Named) =>
      (
        resource
          ? isAllowed(decision, subjectOf(kind, resource))
          : decision.result !== AuthorizeResult.DENY
      )
        ? undefined
        : `The portal's permission policy denies ${permission.name} to ${this.caller.ref}`;
    return Object.assign(denial, { allowsAll: decision.result === AuthorizeResult.ALLOW });
  }

  async require(kind: ResourceKind, verb: string, resource: Named): Promise<void> {
    const denial = (await this.policy(kind, verb))(resource);
    if (denial) throw new AccessDenied(kind, resource.metadata, denial);
  }
}
