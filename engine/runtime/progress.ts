/** Clients redraw on every report, so reports come no closer together than this, except for the last, and one with a new message. */
const QUIET_MS = 100;

export type ProgressListener = (done: number, total: number, message?: string) => void;

/** Passes on counts that always rise, at a pace a client can take. `flush` sends the last one if it was held back. */
export function pacedProgress(listener: ProgressListener): { report: ProgressListener; flush(): void } {
  let highest = -1;
  let lastMessage: string | undefined;
  let sentAt = -Infinity;
  let held: Parameters<ProgressListener> | undefined;
  const flush = (): void => {
    if (!held) return;
    listener(...held);
    held = undefined;
    sentAt = performance.now();
  };
  const report: ProgressListener = (done, total, message) => {
    if (done <= highest) return;
    highest = done;
    const isNews = message !== undefined && message !== lastMessage;
    lastMessage = message;
    held = message ? [done, Math.max(done, total), message] : [done, Math.max(done, total)];
    if (isNews || performance.now() - sentAt >= QUIET_MS) flush();
  };
  return { report, flush };
}
