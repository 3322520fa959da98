import type { Host } from "../../engine/catalog/catalog.ts";
import { CommandRunner } from "../../engine/runtime/runner.ts";
import { lighthandHome } from "../../engine/home.ts";
import { CommandTools } from "../mcp/command_tools.ts";
import type { ToolService } from "../mcp/tool_service.ts";
import { allCommands } from "./all_commands.ts";
import { type LibraryChoice, libraryRunner } from "./library_runner.ts";
import { onStopSignal } from "./signals.ts";
import { UsageError } from "./usage.ts";

export interface HostChoice extends LibraryChoice {
  /** An address, or "" for the default server. */
  connect?: string;
}

interface Connection extends AsyncDisposable {
  tools: ToolService;
  /** Opens the library or reaches the server now, rather than at the first call. */
  establish(): Promise<void>;
}

/** The tools that the command line's options ask for. Disposing waits for jobs; a stop signal cancels them. */
export async function connect(choice: HostChoice): Promise<Connection> {
  if (choice.connect !== undefined) return await relayed(choice.connect || undefined);
  const library = libraryRunner(choice);
  onStopSignal(async () => {
    library.runner.scheduler.cancelAll();
    await library[Symbol.asyncDispose]();
    Deno.exit(1);
  });
  return {
    tools: new CommandTools(library.runner),
    establish: async () => void await library.runner.workspace(),
    [Symbol.asyncDispose]: library[Symbol.asyncDispose],
  };
}

async function relayed(address?: string): Promise<Connection> {
  const [{ Relay }, { chooseServer }] = await Promise.all([
    import("../http/relay.ts"),
    import("../http/server_address.ts"),
  ]);
  const asUsage = (cause: Error): never => {
    throw new UsageError(cause.message, { cause });
  };
  const server = await Promise.try(() => chooseServer(lighthandHome(), address)).catch(asUsage);
  const relay = new Relay(server, () => absentHost(server.host));
  return {
    tools: relay,
    establish: () => relay.reach().catch(asUsage),
    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}

/** Enough of a host to list its tools. */
function absentHost(host: Host): ToolService {
  const open = (): Promise<never> => Promise.reject(new Error("No server is running."));
  return new CommandTools(new CommandRunner({ host, commands: allCommands(), open }), {
    servesWindow: host === "library",
  });
}
