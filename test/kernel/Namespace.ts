export const quote = text => `'${text.replaceAll("'", `'\\''`)}'`;

/** A network namespace in the guest: a router, a node or a pod. */
export class Namespace {
  constructor(guest, name) {
    this.guest = guest;
    this.name = name;
  }

  /** The script also gets mounts of its own. */
  run(script) {
    return this.guest.run(this.#enter(script));
  }

  /** Leaves a script running. `logOf` gives what it has printed. */
  async start(job, script) {
    await this.guest.run(`${this.#enter(script)} >${this.#logPath(job)} 2>&1 &`);
  }

  logOf(job) {
    return this.guest.run(`cat ${this.#logPath(job)}`);
  }

  #enter(script) {
    return `ip netns exec ${this.name} sh -ec ${quote(script)}`;
  }

  #logPath(job) {
    return `/tmp/${this.name}.${job}.log`;
  }
}
