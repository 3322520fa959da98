import { LRUCache } from "lru-cache";
import { callerPath } from "../../engine/files/caller_path.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import type { Submission, TaskReport } from "./messages.ts";
import { windowCall, type Windows } from "./windows.ts";

/** A page has one submission under way at a time, so only the latest can come again. */
const KEPT_OUTCOMES = 200;

const UNKNOWN_OUTCOME =
  "Lighthand stopped while it was making a change, which was not tried again. The history shows " +
  "whether it was made.";

/** Runs what pages submit, each once however often it is sent. Nothing here ends because a page has gone. */
export class Submissions {
  /** Tells this run of the server from earlier ones, whose outcomes it does not know. */
  readonly run: string = crypto.randomUUID();
  readonly #outcomes = new LRUCache<string, Promise<object>>({ max: KEPT_OUTCOMES });
  readonly #tasks = new Map<string, { report: TaskReport; stop: AbortController }>();

  constructor(readonly runner: CommandRunner, readonly windows: Windows) {}

  submit(submission: Submission, window: string): Promise<object> {
    const outcome = this.#outcomes.get(submission.key) ?? this.#start(submission, window);
    this.#outcomes.set(submission.key, outcome);
    return outcome;
  }

  tasks(): TaskReport[] {
    return [...this.#tasks.values()].map(({ report }) => report);
  }

  cancel(key: string): void {
    this.#tasks.get(key)?.stop.abort();
  }

  dismiss(key: string): void {
    if (this.#tasks.get(key)?.report.state === "running") return;
    this.#tasks.delete(key);
    this.windows.announce({ kind: "dismissed", key });
  }

  async #start(submission: Submission, window: string): Promise<object> {
    const { command, params, taskTitle, firstRun = this.run } = submission;
    if (firstRun !== this.run && this.runner.command(command).accumulates) throw new Error(UNKNOWN_OUTCOME);
    if (taskTitle) return this.#startTask(submission, taskTitle, window);
    return await this.runner.run(command, params, windowCall(window, submission));
  }

  #startTask(submission: Submission, title: string, window: string): TaskReport {
    const { key, command, params } = submission;
    const photo = params.id as number | undefined;
    const folder = typeof params.dir === "string" ? callerPath(params.dir) : undefined;
    const report: TaskReport = { key, command, title, state: "running", done: 0, total: 0, photo, folder };
    const stop = new AbortController();
    this.#tasks.set(key, { report, stop });

    const update = (news: Partial<TaskReport>): void =>
      this.windows.announce({ kind: "task", task: Object.assign(report, news) });
    const onProgress = (done: number, total: number, message?: string): void => update({ done, total, message });
    update({});
    this.runner.run(command, params, { ...windowCall(window, submission), signal: stop.signal, onProgress }).then(
      (result) => update({ state: "done", result }),
      (error) => update(stop.signal.aborted ? { state: "cancelled" } : { state: "failed", error: error.message }),
    );
    return report;
  }
}
