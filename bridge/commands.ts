import { join } from "node:path";
import { z } from "zod";
import { privateFolder } from "../engine/home.ts";
import { command } from "../engine/runtime/command.ts";
import { logTail } from "./link/logs.ts";
import "./plugin_parts.ts";

const MAX_SHOWN = 20_000;
const MAX_OUTPUT = 30_000;

const show = command({
  id: "photo.show",
  title: "Show photos in Lightroom",
  description: 'Show the user photos: fills a collection in the "Lighthand" set, replacing what it held, and opens ' +
    "it. Nothing else changes, so it works when read-only.",
  effect: "view",
  needs: ["plugin"],
  onlyOn: "lightroom",
  targets: "photos",
  params: {
    name: z.string().trim().regex(/^[^>\p{Cc}]{1,100}$/u).default("Results").describe("The collection's name"),
  },
  async run({ photos, name }, { catalog, task }) {
    if (photos.length > MAX_SHOWN) {
      throw new Error(`At most ${MAX_SHOWN} photos can be shown, but there are ${photos.length}. Narrow the search.`);
    }
    return { collection: `Lighthand > ${name}`, shown: await catalog.plugin.show(photos, name, task) };
  },
});

const test = command({
  id: "plugin.test",
  title: "Run the plug-in's tests",
  description: "Run the plug-in's own tests inside Lightroom. They only read, unless writes is true: then they " +
    "change the active or first photo and put it back, and edit a virtual copy of it. Ask the user before that. " +
    "Saves a report that the user can send to Lighthand's makers.",
  effect: "view",
  needs: ["plugin"],
  onlyOn: "lightroom",
  params: { writes: z.boolean().default(false) },
  async run({ writes }, { catalog, home, task }) {
    const refusal = writes && catalog.writer?.whyReadOnly?.();
    if (refusal) throw new Error(refusal);
    const { text, ...outcome } = await catalog.plugin.runTests(writes, task);
    const report = join(privateFolder(home, "logs"), "test-report.txt");
    await Deno.writeTextFile(report, text);
    return { ...outcome, report };
  },
});

const logs = command({
  id: "app.logs",
  title: "Get logs",
  description: "The last lines of the plug-in's and the server's logs, and the last commands sent to Lightroom.",
  effect: "read",
  needs: ["plugin"],
  onlyOn: "lightroom",
  immediate: true,
  params: { lines: z.int().min(1).max(200).default(30) },
  run: async ({ lines }, { catalog, home }) => ({
    plugin: await logTail(home, "plugin", lines),
    server: await logTail(home, "server", lines),
    commands: catalog.plugin.recentCommands(lines),
  }),
});

const evaluate = command({
  id: "plugin.eval",
  title: "Run Lua in Lightroom",
  description: "Run Lua 5.1 in a task of the plug-in, with print and _PLUGIN. Answers its values and output. " +
    "Nothing that it does can be undone. dryRun only compiles it.",
  effect: "write",
  needs: ["developer"],
  onlyOn: "lightroom",
  accumulates: true,
  params: { code: z.string().min(1).max(200_000) },
  async run({ code }, { catalog, dryRun, task }) {
    const { values, output, error } = await catalog.developer.evaluate(code, dryRun, task);
    const size = JSON.stringify(values).length + output.length;
    if (error) throw new Error(`${error}\n${output}`.trim().slice(0, MAX_OUTPUT));
    if (size > MAX_OUTPUT) throw new Error(`The code ran, but gave ${size} characters. At most ${MAX_OUTPUT} fit.`);
    return dryRun ? { changed: 0, dryRun } : { values, output };
  },
});

const reload = command({
  id: "plugin.reload",
  title: "Reload the plug-in's modules",
  description: "Read the plug-in's Lua files again and use their functions from the next command on. The bridge's " +
    "own loop changes only when it restarts, and a new file needs a restart of Lightroom.",
  effect: "view",
  needs: ["developer"],
  onlyOn: "lightroom",
  params: {},
  run: async (_, { catalog }) => ({ reloaded: await catalog.developer.reloadModules() }),
});

export const commands = [show, test, logs, evaluate, reload];
