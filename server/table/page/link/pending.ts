const unfinished = new Set<Promise<unknown>>();

/** Notes work whose end will change what the page shows. */
export function track<T>(work: Promise<T>): Promise<T> {
  const done = (): boolean => unfinished.delete(noted);
  const noted: Promise<unknown> = work.then(done, done);
  unfinished.add(noted);
  return work;
}

/** Resolves when nothing is left to load or draw. */
export async function settled(): Promise<void> {
  do {
    await Promise.all(unfinished);
    await nextTask();
  } while (unfinished.size > 0);
}

/** Timers and frames all but stop in a background tab, where an agent may well be working. Messages do not. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => port1.onmessage = resolve);
}

/** Runs `work` one at a time. Of the calls that come meanwhile only the newest runs, so nothing stale is started. */
export function newestOnly<Args extends unknown[]>(
  work: (...args: Args) => Promise<void>,
): (...args: Args) => Promise<void> {
  let waiting: Args | undefined;
  let running: Promise<void> | undefined;
  const drain = async (): Promise<void> => {
    try {
      for (let args = waiting; args; args = waiting) {
        waiting = undefined;
        await work(...args);
      }
    } finally {
      running = undefined;
    }
  };
  return (...args) => {
    waiting = args;
    return running ??= track(drain());
  };
}
