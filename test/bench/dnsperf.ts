import { execa } from 'execa';

/** Five seconds of the queries in that file, from the second core. */
export async function dnsperf(queries, port) {
  const target = ['-s', '127.0.0.1', '-p', port, '-d', queries, '-l', 5];
  const { stdout } = await execa('taskset', ['--cpu-list', '1', 'dnsperf', ...target.map(String)]);
  const figure = label => Number(new RegExp(`${label}\\s+([\\d.]+)`).exec(stdout)[1]);
  if (figure('NOERROR') !== figure('Queries completed:')) throw new Error(stdout);
  return { rate: figure('Queries per second:'), lost: figure('Queries lost:') };
}
