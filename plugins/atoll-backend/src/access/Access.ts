import { atollPermission, Caller, KindSummary } from '@atoll/backstage-plugin-atoll-common';
import { BackstageCredentials, PermissionsService } from '@backstage/backend-plugin-api';
import { NotAllowedError } from '@backstage/errors';

/** A caller's roles, and the portal's permission policy, which can only take away from them. */
export class Access {
  constructor(
    readonly caller: Caller,
    private readonly credentials: BackstageCredentials,
    private readonly permissions: PermissionsService,
  ) {}

  /** Says that the policy denies this, or nothing if it does not. */
  async denial(kind: KindSummary, verb: string): Promise<string | undefined> {
    const permission = atollPermission(kind, verb);
    const [decision] = await this.permissions.authorize([{ permission }], {
      credentials: this.credentials,
    });
    const verdict: string | undefined = decision?.result;
    return verdict === 'ALLOW'
      ? undefined
      : `The portal's permission policy denies ${permission.name} to ${this.caller.ref}`;
  }

  async require(kind: KindSummary, verb: string): Promise<void> {
    const denial = await this.denial(kind, verb);
    if (denial) throw new NotAllowedError(denial);
  }
}
