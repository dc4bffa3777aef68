import { run } from './run';

const ATTEMPTS = [['tcp', '--state', 'SYN_SENT'], ['udp'], ['icmp']];

/**
 * A connection's first packet settles whether it is masqueraded. So one that was sent the wrong way
 * must be forgotten for its next try to work. Established TCP connections are left alone.
 */
export async function forgetAttempts(addresses: string[]): Promise<void> {
  for (const address of addresses) {
    for (const filter of ATTEMPTS) {
      await run('conntrack', ['--delete', '--reply-src', address, '--proto', ...filter]).catch(
        (error: Error) => {
          if (!error.message.includes(' 0 flow entries')) throw error;
        },
      );
    }
  }
}
