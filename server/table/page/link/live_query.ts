import { computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { answeredUpTo } from "./outbox.ts";
import { newestOnly } from "./pending.ts";
import { Offline, online } from "./server.ts";

/** Rises with each change that the outbox does not know of: someone else's, or the end of a task. */
export const announcedChanges = signal(0);
/** Differs whenever the library may have changed. */
export const revision = computed(() => `${answeredUpTo.value} ${announcedChanges.value}`);

export interface Answer<Value> {
  value: Value;
  /** It shows this page's changes up to this number, and perhaps later ones. */
  asOf: number;
}

interface LiveQuery<Value> {
  /** The last answer, even if it was to another question. `key` stands for its question. */
  latest: ReadonlySignal<Answer<Value> & { key: string } | undefined>;
  /** The answer to the present question, or why there is none. */
  current: ReadonlySignal<Answer<Value> | undefined>;
  error: ReadonlySignal<string | undefined>;
}

/** Keeps an answer fresh: over changes to the question, to `trigger`, and to the connection. Undefined asks nothing. */
export function liveQuery<Question, Value>(
  question: () => Question | undefined,
  load: (question: Question) => Promise<Value>,
  trigger: ReadonlySignal<unknown> = revision,
): LiveQuery<Value> {
  const key = computed(() => JSON.stringify(question()) as string | undefined);
  const latest = signal<Answer<Value> & { key: string }>();
  const failure = signal<{ key: string; message: string }>();
  const reload = newestOnly(async (key: string) => {
    const asOf = answeredUpTo.peek();
    try {
      latest.value = { key, asOf, value: await load(JSON.parse(key)) };
      failure.value = undefined;
    } catch (error) {
      if (!(error instanceof Offline)) failure.value = { key, message: (error as Error).message };
    }
  });
  effect(() => {
    const [asked] = [key.value, trigger.value];
    if (asked !== undefined && online.value) untracked(() => reload(asked));
  });
  const ifCurrent = <Keyed extends { key: string }>(it?: Keyed): Keyed | undefined =>
    it?.key === key.value ? it : undefined;
  return {
    latest,
    current: computed(() => ifCurrent(latest.value)),
    error: computed(() => ifCurrent(failure.value)?.message),
  };
}
