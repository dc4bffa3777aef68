import { messageOf } from '@atoll/kube';
import { stringify } from 'yaml';
import { ArchiveFile } from './ArchiveFile';
import { redact } from './redact';

/** The only way into the archive, so that nothing gets there unredacted. */
export class Report {
  readonly problems: string[] = [];
  readonly #credentials = new Set<string>();

  constructor(
    private readonly archive: Pick<ArchiveFile, 'add'>,
    private readonly onProblem: (problem: string) => void,
  ) {}

  /** Keeps these out of all that is added later. */
  conceal(...credentials: (string | undefined)[]): void {
    for (const each of credentials) if (each) this.#credentials.add(each.trim());
  }

  redact(text: string): string {
    return redact(text, this.#credentials);
  }

  addText(path: string[], text: string): Promise<void> {
    return this.archive.add(
      path.map(name => this.redact(name)),
      this.redact(text),
    );
  }

  addYaml(path: string[], value: unknown): Promise<void> {
    // A folded line could split a credential, which would then not be recognised.
    return this.addText(path, stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }));
  }

  missing(what: string, cause: unknown): void {
    const problem = this.redact(`${what}: ${messageOf(cause)}`).replace(/\p{Cc}+/gu, ' ');
    this.problems.push(problem);
    this.onProblem(problem);
  }

  /** A failure is recorded, and gives nothing. */
  async attempt<T>(what: string, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      this.missing(what, error);
      return undefined;
    }
  }
}
