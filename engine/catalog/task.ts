import { AsyncLocalStorage } from "node:async_hooks";

/** What long work is given: a way to say how far it is, and to learn that nobody is waiting any more. */
export interface Task {
  /** Check it before each photo. */
  readonly signal: AbortSignal;
  /** Call it as often as you like. The first call says that the photos are fixed, so other calls may come through. */
  progress(done: number, total: number, message?: string): void;
}

/** For work that nobody watches or cancels. */
export const UNWATCHED: Task = { signal: new AbortController().signal, progress: () => {} };

/** For a part of a task whose own count would make the task's seem to jump or go back. */
export function withoutProgress({ signal }: Pick<Task, "signal">): Task {
  return { signal, progress: UNWATCHED.progress };
}

/** The call that some work is done for. */
export interface Caller {
  readonly signal: AbortSignal;
  /** Its number as a job, which it becomes if it is not one yet. Undefined once it has ended or been cancelled. */
  job(): number | undefined;
}

/** Set by the scheduler. A catalog's reads take no `Task`, so a host whose reads can wait looks here. */
export const currentCaller = new AsyncLocalStorage<Caller>();
