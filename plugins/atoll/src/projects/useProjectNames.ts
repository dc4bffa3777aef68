import { projectKind } from '@atoll/backstage-plugin-atoll-common';
import { useNames } from '../api/queries';
import { useDirectory } from '../api/useDirectory';

/** The caller's projects, and all others that the catalog lists. */
export function useProjectNames(): string[] {
  return [...new Set([...useNames(projectKind), ...(useDirectory(projectKind).data ?? [])])].sort();
}
