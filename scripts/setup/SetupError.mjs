/** A failure whose message tells the user what to do, so it is shown without a stack. */
export class SetupError extends Error {
  /** @param {string} message */
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}
