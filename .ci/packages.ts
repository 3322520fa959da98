// The product's source apart from the tests, and the npm packages that it needs.
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "../server/cli/setup/computer.ts";
import { filesIn } from "../server/cli/setup/folder_copy.ts";
import { SOURCE } from "../server/cli/setup/program.ts";

export interface Package {
  name: string;
  version: string;
  folder: string;
}

interface Stage extends Disposable {
  folder: string;
  files: string[];
  config: { unstable: string[] };
  packages: Package[];
}

/** Runs the Deno that is running this script, and gives its output. */
export function deno(args: string[], cwd?: string): string {
  const { success, stdout } = new Deno.Command(Deno.execPath(), { args, cwd, stderr: "inherit" }).outputSync();
  if (!success) throw new Error(`deno ${args[0]} failed.`);
  return new TextDecoder().decode(stdout);
}

/** Deno embeds every package in the lock file. In this copy, both it and the imports are cut to what the source names. */
export function stageSource(): Stage {
  const folder = Deno.makeTempDirSync({ prefix: "lighthand-build-" });
  for (const name of SOURCE) cpSync(join(PROJECT, name), join(folder, name), { recursive: true });
  const files = filesIn(folder);
  const code = files.filter((path) => /\.tsx?$/.test(path)).map((path) => Deno.readTextFileSync(join(folder, path)));
  const named = ([name]: [string, unknown]): boolean =>
    code.some((text) => text.includes(`"${name}"`) || text.includes(`"${name}/`));
  const whole = JSON.parse(Deno.readTextFileSync(join(folder, "deno.json")));
  const config = { ...whole, imports: Object.fromEntries(Object.entries(whole.imports).filter(named)) };
  Deno.writeTextFileSync(join(folder, "deno.json"), JSON.stringify(config));

  // Deno drops what is listed for the workspace and no longer imported, so tools that were run by name are listed too.
  const lock = JSON.parse(Deno.readTextFileSync(join(folder, "deno.lock")));
  lock.workspace = { dependencies: Object.keys(lock.specifiers) };
  Deno.writeTextFileSync(join(folder, "deno.lock"), JSON.stringify(lock));
  deno(["install", "--quiet"], folder);

  const cache: string = JSON.parse(deno(["info", "--json"], folder)).npmCache;
  const locked = Object.keys(JSON.parse(Deno.readTextFileSync(join(folder, "deno.lock"))).npm);
  const packages = locked.flatMap((id) => {
    const [, name, version] = /^(.[^@]*)@([^_]+)/.exec(id)!;
    const places = readdirSync(cache).map((registry) => join(cache, registry, name, version));
    return places.filter((place) => existsSync(place)).map((folder) => ({ name, version, folder }));
  });
  return { folder, files, config, packages, [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }) };
}
