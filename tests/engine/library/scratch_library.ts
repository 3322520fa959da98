// deno-lint-ignore-file no-explicit-any
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { ENGINE_COMMANDS } from "../../../engine/commands/registry.ts";
import { CommandRunner, type RunOptions } from "../../../engine/runtime/runner.ts";
import { Darkroom } from "../../../engine/develop/darkroom.ts";
import { LocalLibrary } from "../../../engine/library/local_library.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, type Shot, writeFile } from "./photos.ts";

/** Shared, because starting its workers takes longer than most tests. */
const darkroom = new Darkroom();

export async function openLibrary(folder: string, named = true) {
  const catalog = await LocalLibrary.open(folder, { darkroom, named });
  const workspace = { catalog, darkroom, home: join(folder, "home") };
  const runner = new CommandRunner({
    host: "library",
    commands: ENGINE_COMMANDS,
    open: () => Promise.resolve(workspace),
  });
  const run = async (id: string, params: object = {}, options: RunOptions = {}): Promise<any> =>
    JSON.parse(JSON.stringify(await runner.run(id, params, { onProgress: () => {}, ...options })));
  return {
    catalog,
    run,
    details: async (id: number) => (await catalog.details([id]))[0],
    settings: async (id: number) => (await catalog.developStates([id]))[0].settings,
    [Symbol.asyncDispose]: () => catalog.close(),
  };
}

/** A library in `library/` of a scratch folder, to which all the names here are relative. */
export async function scratchLibrary({ named = true } = {}) {
  const dir = scratchFolder();
  const library = await openLibrary(join(dir.path, "library"), named);
  const at = (name = "") => join(dir.path, name);
  const photo = (name: string, shot?: Shot) => writeFile(at(name), photoBytes(shot));
  return {
    ...library,
    at,
    photo,
    write: (name: string, content: string | Uint8Array) => writeFile(at(name), content),
    text: (name: string) => Deno.readTextFileSync(at(name)),
    files: (name: string) => filesIn(at(name)),
    import: (name: string, params: object = {}) => library.run("library.import", { paths: [at(name)], ...params }),
    /** Makes photos and imports them, so that their ids follow this order. */
    add: (...names: string[]) => library.run("library.import", { paths: names.map((name) => photo(name)) }),
    async [Symbol.asyncDispose]() {
      await library.catalog.close();
      dir[Symbol.dispose]();
    },
  };
}

export function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/")).sort();
}
