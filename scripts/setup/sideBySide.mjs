/**
 * Like `Promise.all`, but a failure waits for the rest, so that nothing is left half installed.
 *
 * @param {Promise<unknown>[]} steps
 */
export async function sideBySide(steps) {
  await Promise.allSettled(steps);
  await Promise.all(steps);
}
