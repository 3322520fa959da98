import { Buffer } from "node:buffer";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Installation } from "../../../bridge/link/installation.ts";
import { chosenHome, type Computer, PROJECT } from "./computer.ts";
import { filesIn, type FolderContent } from "./folder_copy.ts";

/** All that runs Lighthand from source. package.json lists the same. */
export const SOURCE = ["main.ts", "deno.json", "deno.lock", "server", "bridge", "engine", "plugin"];

/** A copy of Lighthand in a place that lasts, unlike a Downloads folder or npx's cache. */
export interface ProgramCopy {
  folder: string;
  content: FolderContent;
  /** The words that run it. */
  command: string[];
}

/** Where the program goes when there is no plug-in to hold it. */
export function programFolder({ home }: Computer): string {
  return join(home, "program");
}

/** What a program's folder holds, even after an install that was cut short. */
const IN_PROGRAM = /^bin[/\\](source[/\\]|(lighthand|deno)(\.exe)?(\.\d+\.(old|draft))?$)|\.DS_Store$/;

/** Whether a folder only shares its name with one of ours: a checkout's plug-in, or a user's own `program`. */
export function isSomeoneElses(folder: string): boolean {
  if (!existsSync(folder)) return false;
  if (folder.endsWith(".lrplugin")) {
    const above = dirname(realpathSync(dirname(folder)));
    return SOURCE.every((name) => existsSync(join(above, name)));
  }
  return !statSync(folder).isDirectory() || !filesIn(folder).every((name) => IN_PROGRAM.test(name));
}

/** The executable, or Deno and the source, in `folder/bin`. */
export function programCopy({ os, executable, source }: Computer, folder: string): ProgramCopy {
  const program = join("bin", binaryName(os, source ? "deno" : "lighthand"));
  const content: FolderContent = new Map([[program, { bytes: Deno.readFileSync(executable), runs: true }]]);
  if (!source) return { folder, content, command: [join(folder, program)] };
  const expand = (top: string): string[] =>
    top.includes(".") ? [top] : filesIn(join(source, top)).map((path) => join(top, path));
  for (const path of SOURCE.flatMap(expand)) {
    content.set(join("bin", "source", path), { bytes: Deno.readFileSync(join(source, path)) });
  }
  const copied = (name: string): string => join(folder, "bin", "source", name);
  // A client starts us in the user's project, whose own Deno settings must not apply.
  const flags = ["-A", "--quiet", "--config", copied("deno.json")];
  return { folder, content, command: [join(folder, program), "run", ...flags, copied("main.ts")] };
}

/** The plug-in with the program inside. */
export function pluginCopy(computer: Computer, folder: string): ProgramCopy {
  const copy = programCopy(computer, folder);
  const lua = join(PROJECT, "plugin", "Lighthand.lrplugin");
  for (const name of filesIn(lua)) copy.content.set(name, { bytes: Deno.readFileSync(join(lua, name)) });
  const installation: Installation = {
    command: computer.source ? copy.command : undefined,
    home: chosenHome(computer),
  };
  return { ...copy, content: copy.content.set("server.json", { bytes: Buffer.from(JSON.stringify(installation)) }) };
}

/** How the plug-in in `folder` starts its server, as its Launcher.lua works it out. */
export function installedLaunch({ os }: Computer, folder: string): Installation & { command: string[] } {
  const path = join(folder, "server.json");
  const { command, home }: Installation = existsSync(path) ? JSON.parse(Deno.readTextFileSync(path)) : {};
  return { command: command ?? [join(folder, "bin", binaryName(os, "lighthand"))], home };
}

function binaryName(os: string, name: string): string {
  return os === "windows" ? `${name}.exe` : name;
}
