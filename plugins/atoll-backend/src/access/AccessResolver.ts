import { Caller, Project, projectKind } from '@atoll/backstage-plugin-atoll-common';
import {
  AuthService,
  BackstageCredentials,
  HttpAuthService,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { ResponseError, ServiceUnavailableError } from '@backstage/errors';
import { Request } from 'express';
import { Store } from '../store/Store';
import { Access } from './Access';
import { GroupTree } from './GroupTree';
import { PlatformRoles, toCaller } from './roleRules';

const MAX_CALLERS = 1_000;

export interface AuthServices {
  auth: AuthService;
  httpAuth: HttpAuthService;
  userInfo: UserInfoService;
  permissions: PermissionsService;
}

/** Finds out who sent a request and which roles they have. */
export class AccessResolver {
  /** By all of their references. They keep until a project changes. */
  readonly #callers = new WeakMap<readonly Project[], Map<string, Caller>>();

  constructor(
    private readonly services: AuthServices,
    private readonly platformRoles: PlatformRoles,
    private readonly store: Store,
    private readonly groups: GroupTree,
  ) {}

  /** Throws unless the request comes from a signed-in user or a service. */
  authenticate(request: Request) {
    return this.services.httpAuth.credentials(request, { allow: ['user', 'service'] });
  }

  async resolve(request: Request): Promise<Access> {
    return (await this.follow(request)).access;
  }

  /**
   * For a request that lasts. `callerNow` gives the roles that the same token has later, and
   * `confirmedCaller` those that are left with only the groups that the catalog confirms.
   */
  async follow(request: Request) {
    const credentials = await this.authenticate(request);
    // This comes first to name the cause, since the sign-in service often fails with the same database.
    await this.store.catchUp();
    const refs = (await this.#refsOf(credentials)).map(each => each.toLowerCase());
    const callerNow = () => this.#callerOf(refs);
    const confirmedCaller = async () => {
      const [ref = ''] = refs;
      const groups = await this.groups.groupsOf(ref);
      return this.#callerOf(refs.filter(each => each === ref || groups.has(each)));
    };
    const access = new Access(callerNow(), credentials, this.services.permissions);
    return { access, callerNow, confirmedCaller, expiresAt: credentials.expiresAt };
  }

  #callerOf([ref = '', ...groups]: string[]): Caller {
    const projects = this.store.cache.list(projectKind.kind) as readonly Project[];
    const refs = this.groups.withParents([ref, ...groups]);
    const key = JSON.stringify([...refs]);
    const known = this.#callers.get(projects) ?? new Map<string, Caller>();
    const caller = known.get(key) ?? toCaller(ref, refs, this.platformRoles, projects);
    if (known.size >= MAX_CALLERS) known.clear();
    this.#callers.set(projects, known.set(key, caller));
    return caller;
  }

  async #refsOf(credentials: BackstageCredentials): Promise<string[]> {
    if (this.services.auth.isPrincipal(credentials, 'service')) {
      return [`service:${credentials.principal.subject}`];
    }
    const user = await this.services.userInfo.getUserInfo(credentials).catch((error: Error) => {
      if (error.name !== 'ResponseError' || (error as ResponseError).statusCode < 500) throw error;
      throw new ServiceUnavailableError(
        "Your groups are not known, since the portal's sign-in service failed. Its log says why",
      );
    });
    return [user.userEntityRef, ...user.ownershipEntityRefs];
  }
}
