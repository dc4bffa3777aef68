/** Stops waiting for work that cannot be cancelled. The work itself goes on. */
export function within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const late = () => reject(new Error(`no answer in ${timeoutMs / 1000} s`));
    const timer = setTimeout(late, timeoutMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
