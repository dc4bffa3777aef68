import { expect } from 'vitest';

const PORT = 7;

/** One TCP connection between two pods, which stays open. Nothing dials again if it breaks. */
export class Call {
  static #count = 0;

  /** The server tells each caller the address that it sees, and then echoes. */
  static async serve(pod) {
    const answer = 'echo $SOCAT_PEERADDR; exec cat';
    await pod.start('echo', `exec socat -t 60 TCP4-LISTEN:${PORT},fork SYSTEM:'${answer}'`);
    await pod.guest.until(() => pod.run(`ss -Hltn sport ${PORT} | grep LISTEN`));
  }

  static async open(from, to) {
    const call = new Call(from, `call-${++Call.#count}`);
    await from.run(`mkfifo /tmp/${call.job}`);
    await from.start(call.job, `exec socat - TCP4:${to.address}:${PORT} <>/tmp/${call.job}`);
    await call.#untilHeard(/^[\d.]+$/);
    call.seenAs = await from.logOf(call.job);
    return call;
  }

  /** Sends random bytes there and back on a connection of their own, and throws if any differs. */
  static async transfer(from, to, bytes) {
    await from.run(`
      head --bytes=${bytes} /dev/urandom >/tmp/bulk
      timeout 30 socat -t 30 - TCP4:${to.address}:${PORT} </tmp/bulk | sed 1d | cmp - /tmp/bulk`);
  }

  constructor(pod, job) {
    this.pod = pod;
    this.job = job;
  }

  /** Resolves when the line has come back. */
  async echo(line) {
    await this.pod.run(`echo '${line}' 1<>/tmp/${this.job}`);
    await this.#untilHeard(line);
  }

  #untilHeard(text) {
    return this.pod.guest.until(async () => expect(await this.pod.logOf(this.job)).toMatch(text));
  }
}
