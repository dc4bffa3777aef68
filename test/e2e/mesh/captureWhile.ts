import { once } from 'node:events';
import { execa } from 'execa';

/** The bytes of the UDP packets between two nodes' machines, as the wire carried them while `act` ran. */
export async function captureWhile(node, other, act) {
  const capture = [
    'tcpdump',
    '-Zroot',
    '-ieth0',
    '-w-',
    '-U',
    '--immediate-mode',
    `udp and host ${other.address}`,
  ];
  const [program, ...args] = node.enter([
    'sh',
    '-c',
    '"$@" & read stop; kill $!; wait',
    'sh',
    ...capture,
  ]);
  const child = execa(program, args, { encoding: 'latin1' });
  try {
    await once(child.stderr, 'data');
    await act();
  } finally {
    child.stdin.end();
  }
  return (await child).stdout;
}
