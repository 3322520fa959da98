import type { Task } from "../catalog/task.ts";
import type { Downloading } from "../vision/model_store.ts";

/** One rising count for work of several kinds: megabytes downloaded, names read by the model, and photos. */
export function workCounter(task: Task, expected: number): Downloading {
  let [done, total] = [0, expected];
  return {
    signal: task.signal,
    expect: (more) => total += more,
    advance: (more, message) => task.progress(done += more, total, message),
  };
}
