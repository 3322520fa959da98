import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { PROJECT } from "./shared.ts";

/** How to start Lighthand: the executable named by LIGHTHAND_EXECUTABLE, or else the source. */
export function lighthandCommand(args: string[]): { command: string; args: string[] } {
  const executable = Deno.env.get("LIGHTHAND_EXECUTABLE");
  if (executable) return { command: executable, args };
  return { command: Deno.execPath(), args: ["run", "-A", "--quiet", join(PROJECT, "main.ts"), ...args] };
}

export interface Launch {
  home: string;
  cwd?: string;
  env?: Record<string, string>;
}

export function spawnLighthand(args: string[], { home, cwd, env }: Launch, stderr: "piped" | "inherit" = "inherit") {
  const launch = lighthandCommand(args);
  return new Deno.Command(launch.command, {
    args: launch.args,
    cwd,
    env: { LIGHTHAND_HOME: home, NO_COLOR: "1", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr,
  }).spawn();
}

/** Runs the command line to its end. `lines` is stdout, read as one JSON value a line. */
export async function lighthand(args: string[], launch: Launch & { input?: string }) {
  const child = spawnLighthand(args, launch, "piped");
  const output = child.output();
  await new Response(launch.input ?? "").body!.pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await output;
  const text = new TextDecoder().decode(stdout);
  return {
    code,
    stdout: text,
    stderr: new TextDecoder().decode(stderr),
    get lines() {
      return text.trim().split("\n").filter(Boolean).map((line) => JSON.parse(line));
    },
  };
}

export function linesOf(stream: ReadableStream<Uint8Array>): AsyncIterableIterator<string> {
  return createInterface({ input: Readable.fromWeb(stream as never) })[Symbol.asyncIterator]();
}

/** Starts `lighthand serve` with these arguments, by default on a free port, and waits until it is ready. */
export async function serveLibrary(args: string[], launch: Launch, port = 0) {
  const child = spawnLighthand(["serve", "--port", String(port), ...args], launch);
  const ready = await linesOf(child.stdout).next();
  if (ready.done) throw new Error(`serve ended with status ${(await child.status).code}`);
  const { url, token, table } = JSON.parse(ready.value) as Record<string, string>;
  let running = true;
  const stop = async (signal: Deno.Signal = "SIGTERM") => {
    if (running) child.kill(signal);
    running = false;
    await child.status;
    await child.stdin.close().catch(() => {});
  };
  const { origin, port: taken } = new URL(url);
  return { url, token, table, origin, port: Number(taken), pid: child.pid, stop, [Symbol.asyncDispose]: () => stop() };
}
