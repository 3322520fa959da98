// The parts of a catalog that only Lightroom has: the plug-in's own features.
import type { Task } from "../engine/catalog/task.ts";
import type { Bridge } from "./link/bridge.ts";
import type { Evaluation, TestReport } from "./link/protocol.ts";
import type { Session } from "./session.ts";

export interface PluginFeatures {
  /** Fills a collection in our own set with the photos, and opens it. Returns how many it holds. */
  show(ids: number[], name: string, task: Task): Promise<number>;
  runTests(writes: boolean, task: Task): Promise<TestReport>;
  /** The latest commands sent to Lightroom, oldest first. */
  recentCommands(limit: number): object[];
}

/** There only while the plug-in's developer switch is on. */
export interface DeveloperTools {
  evaluate(code: string, dryRun: boolean, task: Task): Promise<Evaluation>;
  reloadModules(): Promise<string[]>;
}

declare module "../engine/catalog/parts.ts" {
  interface Parts {
    plugin: PluginFeatures;
    developer: DeveloperTools;
  }
}

export function pluginFeatures(session: () => Session, bridge: Bridge): PluginFeatures {
  return {
    async show(ids, name, { signal }) {
      const { records, send } = session();
      return (await send("show_photos", { uuids: records.uuids(ids), name }, { signal })).count;
    },
    runTests: (writes, { signal }) => session().send(writes ? "run_write_tests" : "run_tests", {}, { signal }),
    recentCommands: (limit) => bridge.queue.recent(limit),
  };
}

export function developerTools(session: () => Session): DeveloperTools {
  return {
    evaluate: (code, dryRun, { signal }) => session().send("eval_lua", { code, dryRun }, { signal }),
    reloadModules: () => session().send("reload_modules", {}),
  };
}
