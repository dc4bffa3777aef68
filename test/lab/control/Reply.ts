/** What `atoll-lab` is to do with the answer to its arguments. */
export interface Reply {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** A command line to run in the user's terminal, which then decides the exit code. */
  run?: string[];
}
