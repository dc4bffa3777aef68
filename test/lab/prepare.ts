import { buildLabImages } from './images/buildLabImages';
import { buildPortal } from './portal/buildPortal';

/** Builds what the full lab's first start would, so that other work can go on beside it. */
export async function prepare(): Promise<void> {
  const quiet = () => {};
  // The start builds again whatever failed here, and reports it.
  await Promise.allSettled([buildLabImages(quiet), buildPortal(quiet)]);
}
