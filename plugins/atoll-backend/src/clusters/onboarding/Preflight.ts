import {
  CheckName,
  InvalidResourceError,
  PreflightCheck,
} from '@atoll/backstage-plugin-atoll-common';

const ORDER: CheckName[] = [
  'credential',
  'reachability',
  'tls',
  'authentication',
  'version',
  'permissions',
  'identity',
];

class PreflightError extends InvalidResourceError {
  constructor(readonly checks: PreflightCheck[]) {
    super(
      ...checks
        .filter(check => check.status === 'failed')
        .map(({ name, message, remedy }) => ({ field: name, message: `${message}. ${remedy}` })),
    );
  }
}

/** Collects the checks' outcomes. Those that were never reached are reported as skipped. */
export class Preflight {
  readonly #outcomes = new Map<CheckName, PreflightCheck>();

  pass(name: CheckName, message: string): void {
    this.#outcomes.set(name, { name, status: 'passed', message });
  }

  warn(name: CheckName, message: string, remedy: string): void {
    this.#outcomes.set(name, { name, status: 'warning', message, remedy });
  }

  fail(name: CheckName, message: string, remedy: string): void {
    this.#outcomes.set(name, { name, status: 'failed', message, remedy });
  }

  /** For a failure after which no other check can run. */
  abort(name: CheckName, message: string, remedy: string): never {
    this.fail(name, message, remedy);
    throw new PreflightError(this.#checks());
  }

  /** Throws if any check failed. */
  conclude(): PreflightCheck[] {
    const checks = this.#checks();
    if (checks.some(check => check.status === 'failed')) throw new PreflightError(checks);
    return checks;
  }

  #checks(): PreflightCheck[] {
    return ORDER.map(
      name =>
        this.#outcomes.get(name) ?? {
          name,
          status: 'skipped',
          message: 'It needs an earlier check',
        },
    );
  }
}
