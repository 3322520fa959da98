import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { privateFolder } from "../../../engine/home.ts";
import { VERSION } from "../../../engine/version.ts";
import type { Client } from "./clients.ts";
import { chosenHome, type Computer } from "./computer.ts";
import { differences, makeFolderHold } from "./folder_copy.ts";
import { isSomeoneElses, type ProgramCopy, programFolder } from "./program.ts";
import { revisedText, type Revision, saveSettings, snippet } from "./settings_file.ts";
import { isTable, type Table } from "./settings_format.ts";

/** One thing that `setup` will do once the user agrees. */
export interface Change {
  title: string;
  path: string;
  /** Whether the changes after it would point at nothing if it failed. */
  essential?: boolean;
  /** Gives the path of any backup. */
  apply(): string | void;
}

export interface Plan {
  changes: Change[];
  /** What cannot be done, each with its fix. */
  refusals: string[];
}

/** What an entry for a server over HTTP has, which would contradict a command. */
const HTTP_KEYS = ["type", "url", "headers", "http_headers", "env_http_headers", "bearer_token_env_var"];

/** Our entry for this client. It keeps whatever else the user has put into the present one. */
export function entryFor(computer: Computer, client: Client, words: string[], present: Table = {}): Table {
  const { LIGHTHAND_HOME: _, ...env } = isTable(present.env) ? present.env : {};
  if (chosenHome(computer)) env.LIGHTHAND_HOME = computer.home;
  const kept = Object.entries(present).filter(([key]) => key !== "env" && !HTTP_KEYS.includes(key));
  return {
    ...client.typed && { type: "stdio" },
    ...Object.fromEntries(kept),
    command: words[0],
    args: words.slice(1),
    ...Object.keys(env).length > 0 && { env },
  };
}

export function planProgram(computer: Computer, { folder, content }: ProgramCopy): Change[] {
  const alone = folder === programFolder(computer);
  if (isSomeoneElses(folder)) {
    const other = alone ? "Move it, or name another folder in LIGHTHAND_HOME" : "Name another folder with --modules";
    throw new Error(`${folder} holds files that setup did not put there, so nothing was changed. ${other}.`);
  }
  if (differences(folder, content).length === 0) return [];
  const apply = (): void => {
    privateFolder(computer.home);
    makeFolderHold(folder, content);
  };
  const what = alone ? "Lighthand" : "the Lightroom plug-in";
  const title = existsSync(join(folder, "bin")) ? `Update ${what} to ${VERSION}` : `Install ${what} ${VERSION}`;
  return [{ title, path: folder, essential: true, apply }];
}

export function planDeletion(title: string, path: string | undefined): Change[] {
  if (!path || !existsSync(path) || isSomeoneElses(path)) return [];
  return [{ title, path, apply: () => rmSync(path, { recursive: true }) }];
}

/** Adds Lighthand to each client as the command line `launch` or, without `launch`, removes it. */
export function planClients(
  computer: Computer,
  clients: readonly Client[],
  launch?: string[],
): Plan {
  const plan: Plan = { changes: [], refusals: [] };
  for (const client of clients) {
    const revise: Revision = (present) => launch && entryFor(computer, client, launch, present);
    for (const path of client.files(computer)) {
      try {
        if (revisedText(client, path, revise) === undefined) continue;
        const apply = (): string | void => {
          // Read again: a running client may have saved its settings while the user was deciding.
          const text = revisedText(client, path, revise);
          if (text !== undefined) return saveSettings(path, text);
        };
        plan.changes.push({ title: `${launch ? "Register with" : "Unregister from"} ${client.name}`, path, apply });
      } catch (error) {
        const entry = revise(undefined);
        const byHand = entry ? `add this yourself:\n${snippet(client, entry)}` : "edit it yourself.";
        plan.refusals.push(
          `${client.name}: ${path} is left alone, because ${(error as Error).message}. Correct that and run setup ` +
            `again, or ${byHand}`,
        );
      }
    }
  }
  return plan;
}
