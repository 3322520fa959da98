/** Clients redraw on every report, so reports come no closer together than this, except for the last. */
const QUIET_MS = 100;

export type ProgressListener = (done: number, total: number) => void;

/** Passes on counts that always rise, at a pace a client can take. `flush` sends the last one if it was held back. */
export function pacedProgress(listener: ProgressListener): { report: ProgressListener; flush(): void } {
  let highest = -1;
  let sentAt = -Infinity;
  let held: [number, number] | undefined;
  const flush = (): void => {
    if (!held) return;
    listener(...held);
    held = undefined;
    sentAt = performance.now();
  };
  const report: ProgressListener = (done, total) => {
    if (done <= highest) return;
    highest = done;
    held = [done, Math.max(done, total)];
    if (performance.now() - sentAt >= QUIET_MS) flush();
  };
  return { report, flush };
}
