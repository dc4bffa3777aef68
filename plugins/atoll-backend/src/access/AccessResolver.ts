import { Project, projectKind } from '@atoll/backstage-plugin-atoll-common';
import {
  AuthService,
  BackstageCredentials,
  HttpAuthService,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { Request } from 'express';
import { Store } from '../store/Store';
import { Access } from './Access';
import { GroupTree } from './GroupTree';
import { PlatformRoles, toCaller } from './roleRules';

export interface AuthServices {
  auth: AuthService;
  httpAuth: HttpAuthService;
  userInfo: UserInfoService;
  permissions: PermissionsService;
}

/** Finds out who sent a request and which roles they hold. */
export class AccessResolver {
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
    const credentials = await this.authenticate(request);
    const [ref = '', ...groups] = (await this.#refsOf(credentials)).map(each => each.toLowerCase());
    await this.store.catchUp();
    const projects = this.store.cache.list(projectKind.kind) as readonly Project[];
    const caller = toCaller(
      ref,
      this.groups.withParents([ref, ...groups]),
      this.platformRoles,
      projects,
    );
    return new Access(caller, credentials, this.services.permissions);
  }

  async #refsOf(credentials: BackstageCredentials): Promise<string[]> {
    if (this.services.auth.isPrincipal(credentials, 'service')) {
      return [`service:${credentials.principal.subject}`];
    }
    const user = await this.services.userInfo.getUserInfo(credentials);
    return [user.userEntityRef, ...user.ownershipEntityRefs];
  }
}
