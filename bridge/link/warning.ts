import { join } from "node:path";
import { privateFolder } from "../../engine/home.ts";

/** Rises when the text says something new, so that everyone is asked again. The plug-in's Warning.lua has the same. */
export const WARNING_VERSION = 1;

export const WARNING_TEXT =
  "An AI agent connected to Lighthand can see your photos and their metadata, including locations, and may " +
  "send them to the company that runs its model. Unless you choose read-only, it can also change ratings, " +
  "keywords, collections and develop settings, and import photos. It can export copies, and move files that it " +
  "is asked to import. Agents make mistakes, and text in a caption or a file name can mislead them. Back up " +
  "your catalog first.";

const FILE = "warning-accepted.json";

/** Records that the user has accepted the present warning. The server and the plug-in both honour it at once. */
export function acceptWarning(home: string): void {
  const record = { version: WARNING_VERSION, at: new Date().toISOString() };
  Deno.writeTextFileSync(join(privateFolder(home), FILE), JSON.stringify(record));
}

/** Whether `acceptWarning` was called. The user may have accepted it in the plug-in's panel instead. */
export function isWarningAccepted(home: string): boolean {
  try {
    return JSON.parse(Deno.readTextFileSync(join(home, FILE))).version === WARNING_VERSION;
  } catch {
    return false;
  }
}
