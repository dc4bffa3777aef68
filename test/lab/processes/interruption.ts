const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts when this process is asked to stop, or when the one that started it is gone. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => controller.abort(new Error('Interrupted'));
  // The handlers stay, because one Ctrl-C arrives from the terminal, from npm and from the set-up.
  for (const signal of SIGNALS) process.on(signal, interrupt);
  // A closed terminal must not keep the clean-up from running.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && interrupt(), 250).unref();
  return controller.signal;
}
