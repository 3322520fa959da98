// deno task lightroom: a simulated Lightroom Classic that runs a real plug-in.
import { fstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { InvalidArgumentError, program } from "commander";
import { lighthandHome } from "../../engine/home.ts";
import { DEFAULT_PORTS } from "../../server/http/run_file.ts";
import { scratchFolder } from "../support/scratch.ts";
import { addDemoPhotos, addFolder, addSynthetic } from "./fill.ts";
import { connection, freePort, install, PLUGIN } from "./install.ts";
import { Lightroom } from "./lightroom.ts";
import { addStockPresets } from "./sdk/develop.ts";

function whole(text) {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

/** `deno task` runs in the project's folder, not the user's. */
const userPath = (path) => resolve(Deno.env.get("INIT_CWD") ?? ".", path);

const options = program.name("deno task lightroom")
  .description("Runs a plug-in in a simulated Lightroom Classic, until SIGTERM, SIGINT or the end of a piped stdin.")
  .option("--photos <dir>", "fill the catalog from a folder (default: the demo photos)", userPath)
  .option("--synthetic <n>", "fill it with rows of generated metadata", whole)
  .option("--plugin <dir>", "host another plug-in", userPath)
  .option("--port <n>", "the server's port; 0 picks a free one", whole, DEFAULT_PORTS.lightroom)
  .option("--late <ms>", "how late a change of module, source or selection may be", whole)
  .option("--lightroom <version>", "the version of Lightroom to model", "15.3")
  .option("--read-only", "turn on the plug-in's read-only switch")
  .option("--dev", "install as .lrdevplugin, with developer commands on")
  .parse().opts();

const isOurPlugin = !options.plugin || options.plugin === PLUGIN;

function stopRequested() {
  const { promise, resolve: stop } = Promise.withResolvers();
  for (const signal of ["SIGINT", "SIGTERM"]) Deno.addSignalListener(signal, stop);
  const input = fstatSync(0);
  if (input.isFIFO() || input.isSocket()) Deno.stdin.readable.pipeTo(new WritableStream()).finally(stop);
  return promise;
}

/** Says on stderr what a real Lightroom would show, or swallow. */
function echo(app) {
  for (const name of ["refusals", "crashes", "dialogs", "logs"]) {
    app[name].push = (entry) => console.error(`${name}: ${typeof entry === "string" ? entry : JSON.stringify(entry)}`);
  }
}

async function start(app) {
  if (options.photos) await addFolder(app.catalog, options.photos);
  if (options.synthetic) addSynthetic(app.catalog, options.synthetic);
  if (!options.photos && options.synthetic === undefined) await addDemoPhotos(app.catalog, join(app.folder, "Demo"));
  addStockPresets(app);
  app.faults.lateMs = options.late ?? app.faults.lateMs;
  if (!isOurPlugin) {
    await app.launch(options.plugin);
    return console.log("{}");
  }
  await app.launch(install(app, { ...options, home: lighthandHome(), port: options.port || freePort() }));
  console.log(JSON.stringify(await connection(app)));
}

async function run() {
  using folder = scratchFolder();
  await using app = new Lightroom({ folder: folder.path, strict: isOurPlugin, version: options.lightroom });
  const stopped = stopRequested();
  echo(app);
  await Promise.race([start(app).then(() => stopped), stopped]);
  await app.quit({ patienceMs: 2000 });
}

await run().then(() => Deno.exit(0), (error) => {
  console.error(`lightroom: ${error.message}`);
  Deno.exit(1);
});
