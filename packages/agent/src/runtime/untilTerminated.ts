export function untilTerminated(): Promise<void> {
  return new Promise(resolve => {
    // A signal handler alone does not keep the process alive.
    const keepAlive = setInterval(() => {}, 3_600_000);
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.once(signal, () => {
        clearInterval(keepAlive);
        resolve();
      });
    }
  });
}
