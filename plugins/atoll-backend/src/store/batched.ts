/** SQLite takes 500 rows in one insert. */
export const MAX_BATCH = 250;

interface Call<In, Out> extends PromiseWithResolvers<Out> {
  input: In;
}

/**
 * Serves many calls with one trip to the database. A call never joins a batch that has begun, so it
 * sees all that was committed before it. A lone call waits for nothing.
 */
export function batched<In, Out = void>(
  run: (inputs: In[]) => Promise<Out[] | void>,
): (input: In) => Promise<Out> {
  const waiting: Call<In, Out>[] = [];
  let isRunning = false;

  async function drain() {
    isRunning = true;
    while (waiting.length) {
      const calls = waiting.splice(0, MAX_BATCH);
      try {
        const outputs = await run(calls.map(call => call.input));
        calls.forEach((call, index) => call.resolve(outputs?.[index] as Out));
      } catch (error) {
        for (const call of calls) call.reject(error);
      }
    }
    isRunning = false;
  }

  return input => {
    const call = { input, ...Promise.withResolvers<Out>() };
    waiting.push(call);
    if (!isRunning) void drain();
    return call.promise;
  };
}
