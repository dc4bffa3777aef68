import { waitFor } from '../lab';

export const IPERF_PORT = 5201;
const SECONDS = 3;

/** One run of `iperf3` from a pod, in Mbit/s. */
export const megabits = (pod, address) =>
  waitFor('iperf3', async () => {
    const output = await pod.sh(
      `iperf3 --json --connect-timeout 1000 --omit 1 --time ${SECONDS} --client ${address}`,
    );
    return JSON.parse(output).end.sum_received.bits_per_second / 1e6;
  });
