import { join } from "node:path";
import { privateFolder } from "../../engine/home.ts";

const MAX_LINE = 500;

/** Writes to stderr, which the plug-in sends to the server's log. */
export function log(message: string): void {
  console.error(`${new Date().toISOString()} ${message}`);
}

export function appendToPluginLog(home: string, lines: string): Promise<void> {
  return Deno.writeTextFile(join(privateFolder(home, "logs"), "plugin.log"), lines, { append: true });
}

/** The last lines of a log; none if it does not exist yet. */
export async function logTail(home: string, name: "plugin" | "server", lines: number): Promise<string[]> {
  const text = await Deno.readTextFile(join(home, "logs", `${name}.log`)).catch(() => "");
  return text.split(/\r?\n/).filter(Boolean).slice(-lines).map((line) => line.slice(0, MAX_LINE));
}
