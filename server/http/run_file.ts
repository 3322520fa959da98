import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { Host } from "../../engine/catalog/catalog.ts";
import { writeWholeSync } from "../../engine/files/whole_file_sync.ts";
import { privateFolder } from "../../engine/home.ts";

export const DEFAULT_PORTS: Readonly<Record<Host, number>> = { lightroom: 7981, library: 7980 };

/** The plug-in and the relay send their secret in the first header; the server answers with its own in the second. */
export const CALLER_PROOF = "Lighthand-Secret";
export const SERVER_PROOF = "Lighthand-Server";

/** How the user's own programs find a server and know it for theirs. Only the user can read it. */
export interface RunFile {
  pid: number;
  port: number;
  version: string;
  host: Host;
  /** The library's folder. */
  library?: string;
  secrets: { plugin: string; relay: string; server: string };
}

/** Writes the file whole, and returns the way to remove it. */
export function writeRunFile(home: string, run: RunFile): () => void {
  const path = join(privateFolder(home, "run"), `${run.port}.json`);
  writeWholeSync(path, JSON.stringify(run), 0o600);
  return () => rmSync(path, { force: true });
}

/** The servers whose processes are alive. A killed one leaves its file behind. */
export function runningServers(home: string): RunFile[] {
  const folder = join(home, "run");
  if (!existsSync(folder)) return [];
  return [...Deno.readDirSync(folder)].filter(({ name }) => /^\d+\.json$/.test(name)).flatMap(({ name }) => {
    try {
      const run: RunFile = JSON.parse(Deno.readTextFileSync(join(folder, name)));
      process.kill(run.pid, 0);
      return run;
    } catch {
      return [];
    }
  });
}
