import {
  AccessParty,
  AccessRequest,
  administers,
  Caller,
  isApprover,
  roleIn,
} from '@atoll/backstage-plugin-atoll-common';
import { parseServiceKey } from '@atoll/broker';
import { MeshConfig } from '../../readMeshConfig';
import { isPlatformExport } from '../requests/platformExports';

type Standing = Pick<AccessRequest['status'], 'serviceProject' | 'outside' | 'approvers'>;

export const isForPlatform = ({ service }: AccessRequest['spec'], config: MeshConfig) =>
  isPlatformExport({ spec: parseServiceKey(service) }, config);

/** The parties that the caller can decide for. A platform admin stands in for the owners only after that. */
export function partiesOf(
  caller: Caller,
  spec: AccessRequest['spec'],
  { serviceProject, outside, approvers }: Standing,
  config: MeshConfig,
): AccessParty[] {
  const project = isForPlatform(spec, config) ? undefined : serviceProject;
  const asOwner: AccessParty[] = administers(caller, project) ? ['owners'] : [];
  const asApprover: AccessParty[] =
    outside?.length && isApprover(caller, approvers) ? ['approvers'] : [];
  return roleIn(caller, project) === 'admin'
    ? [...asOwner, ...asApprover]
    : [...asApprover, ...asOwner];
}

export function describeParty(
  party: AccessParty,
  spec: AccessRequest['spec'],
  { serviceProject, outside, approvers }: Standing,
  config: MeshConfig,
): string {
  if (party === 'approvers')
    return `${approvers?.join(' or ') ?? 'a platform admin'}, since the export does not go to ${outside?.join(', ')}`;
  return isForPlatform(spec, config)
    ? 'a platform admin'
    : `an admin of project "${serviceProject}"`;
}
