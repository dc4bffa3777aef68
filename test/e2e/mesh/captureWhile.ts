import { once } from 'node:events';
import { execa } from 'execa';

export const switchOf = lab => ({
  enter: command => lab.facilities.network.onSwitch(command),
  device: 'lab',
});

/** The bytes of the packets that match, as a device carried them while `act` ran. */
export async function captureWhile({ enter, device }, filter, act) {
  const capture = [
    'tcpdump',
    '-Zroot',
    `-i${device}`,
    '-B16384',
    '-w-',
    '-U',
    '--immediate-mode',
    filter,
  ];
  const untilInputEnds = ['sh', '-c', '"$@" & read stop; kill $!; wait', 'sh'];
  const [program, ...args] = enter([...untilInputEnds, ...capture]);
  const child = execa(program, args, { encoding: 'latin1', maxBuffer: 400_000_000 });
  try {
    await once(child.stderr, 'data');
    await act();
  } finally {
    child.stdin.end();
  }
  return (await child).stdout;
}

/** All that one cluster's nodes send to anything but each other and the control planes. */
export const leaving = cluster => {
  const nodes = `(${cluster.nodes.map(node => node.address).join(' or ')})`;
  return `src host ${nodes} and not dst host ${nodes} and not tcp port ${new URL(cluster.server).port}`;
};
