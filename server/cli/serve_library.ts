import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeWholeSync } from "../../engine/files/whole_file_sync.ts";
import { lighthandHome, privateFolder } from "../../engine/home.ts";
import { newSecret, sameSecret } from "../../bridge/link/secret.ts";
import { DEFAULT_PORTS } from "../http/run_file.ts";
import { startServer } from "../http/server.ts";
import { tableRoutes } from "../http/table_routes.ts";
import { Windows } from "../table/windows.ts";
import { allCommands } from "./all_commands.ts";
import { shortHash } from "./library_places.ts";
import { libraryRunner } from "./library_runner.ts";
import { onStopSignal } from "./signals.ts";

export interface ServeOptions {
  library?: string;
  demo?: boolean;
  port?: number;
  open?: boolean;
}

type Tokens = { agent: string; table: string };

export async function serveLibrary(files: string[], options: ServeOptions): Promise<number> {
  const home = lighthandHome();
  const windows = new Windows();
  await using library = libraryRunner({ ...options, files, interactive: true }, allCommands(windows));
  const { runner, folder } = library;
  const stopped = new Promise<void>(onStopSignal);
  await runner.workspace();

  const tokens = library.throwaway ? newTokens() : lastingTokens(home, folder);
  const server = startServer({
    port: options.port ?? DEFAULT_PORTS.library,
    home,
    runner,
    library: folder,
    door: {
      acceptsToken: (token) => sameSecret(token, tokens.agent),
      table: tableRoutes(runner, windows, tokens.table),
    },
  });
  const table = `${server.origin}/table/#${tokens.table}`;
  console.log(JSON.stringify({ url: `${server.origin}/mcp`, token: tokens.agent, table }));
  if (options.open) await openInBrowser(home, table);

  await stopped;
  runner.scheduler.cancelAll();
  await server.close();
  return 0;
}

function newTokens(): Tokens {
  return { agent: newSecret(), table: newSecret() };
}

/** A library keeps its tokens, so that clients and open windows carry on after a restart. */
function lastingTokens(home: string, folder: string): Tokens {
  const path = join(privateFolder(home, "tokens"), `${shortHash(folder)}.json`);
  if (!existsSync(path)) writeWholeSync(path, JSON.stringify(newTokens()), 0o600);
  return JSON.parse(Deno.readTextFileSync(path));
}

/** Other accounts can read a command line, so the link with its token travels in a private file. */
async function openInBrowser(home: string, link: string): Promise<void> {
  const page = join(privateFolder(home, "run"), "open.html");
  await Deno.writeTextFile(page, `<!DOCTYPE html><meta http-equiv="refresh" content="0;url=${link}">`, { mode: 0o600 });
  const { default: open } = await import("open");
  await open(page).catch(() => console.error("lighthand: no browser could be started. Open the table link yourself."));
}
