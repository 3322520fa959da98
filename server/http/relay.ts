import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import pLimit from "p-limit";
import type { Host } from "../../engine/catalog/catalog.ts";
import { UnknownName } from "../../engine/runtime/arguments.ts";
import { checkDepth } from "../../engine/runtime/bounded_json.ts";
import { VERSION } from "../../engine/version.ts";
import { lines } from "../mcp/lines.ts";
import { errorResult, type ToolCall, type ToolService } from "../mcp/tool_service.ts";
import type { RelayLine, RelayRequest } from "./relay_routes.ts";
import { sameSecret } from "../../bridge/link/secret.ts";
import { CALLER_PROOF, SERVER_PROOF } from "./run_file.ts";
import { NoServer, type ServerChoice } from "./server_address.ts";

/** Clients allow about ten seconds to start, so a hung server must not hold up the tool list. */
const LISTING_TIMEOUT_MS = 3000;

const LOST = "The connection to Lighthand was lost before it answered, and the call was not sent again. If it was a " +
  "change, it may or may not have been made: edit.history will tell once the server is back.";

/** The tools of a running server. Each call finds the server anew, so a restart needs no reconnecting. */
export class Relay implements ToolService {
  readonly host: Host;
  onListChanged?: () => void;
  readonly #choice: ServerChoice;
  readonly #offline: () => ToolService;
  readonly #client = crypto.randomUUID();
  /** The next call is sent only when the server has given this one its turn. */
  readonly #inOrder = pLimit(1);
  #listed?: string;

  /** `offline` lists the tools while no server is running. */
  constructor(choice: ServerChoice, offline: () => ToolService) {
    this.host = choice.host;
    this.#choice = choice;
    this.#offline = offline;
  }

  async list(compact: boolean): Promise<Tool[]> {
    const tools = await this.#fetchTools(compact).catch(() => this.#offline().list(compact));
    this.#listed = String(tools.map(({ name }) => name).filter((name) => !name.startsWith("cmd_")));
    return tools;
  }

  /** Throws unless the server answers. */
  async reach(): Promise<void> {
    await this.#fetchTools(true);
  }

  async call(name: string, args: Record<string, unknown>, call: ToolCall): Promise<CallToolResult> {
    const { clientName, showsApps, signal, onProgress } = call;
    const request: RelayRequest = {
      name,
      args,
      client: this.#client,
      clientName,
      showsApps,
      progress: Boolean(onProgress),
      folder: Deno.cwd(),
    };
    let result = errorResult(LOST);
    try {
      checkDepth(args);
      const response = await this.#inOrder(() =>
        this.#send("call", { method: "POST", body: JSON.stringify(request), signal })
      );
      // Reading to the end lets the connection be used again.
      for await (const { text } of lines(response.body!)) {
        const line: RelayLine = JSON.parse(text);
        if ("tools" in line) this.#compare(line.tools);
        else if ("progress" in line) onProgress?.(...line.progress);
        else if ("result" in line) result = line.result;
        else throw new UnknownName(line.unknown);
      }
    } catch (error) {
      if (error instanceof UnknownName) throw error;
      if (error instanceof NoServer || error instanceof RangeError) return errorResult(error);
    }
    return result;
  }

  async #fetchTools(compact: boolean): Promise<Tool[]> {
    return (await this.#send(`tools?compact=${compact}`, { signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) })).json();
  }

  #compare(names: string[]): void {
    if (this.#listed === undefined || this.#listed === String(names)) return;
    this.#listed = undefined;
    this.onListChanged?.();
  }

  async #send(route: string, init: RequestInit): Promise<Response> {
    const { port, run } = this.#choice.find();
    if (run && run.version !== VERSION) {
      throw new NoServer(
        `The running server is Lighthand ${run.version}, but this relay is ${VERSION}. Run \`lighthand setup\` from ` +
          "the newer one, then restart Lightroom (or the server) and this client.",
      );
    }
    const headers = new Headers(
      run ? { [CALLER_PROOF]: run.secrets.relay } : { Authorization: `Bearer ${Deno.env.get("LIGHTHAND_TOKEN")}` },
    );
    const response = await fetch(`http://127.0.0.1:${port}/v1/relay/${route}`, { ...init, headers, redirect: "manual" })
      .catch((error) => {
        if (!/connect error|refused/i.test(`${error} ${error.cause}`)) throw error;
        throw new NoServer(`Nothing answers on port ${port}. Start Lightroom or \`lighthand serve\`, and call again.`);
      });
    if (run && !sameSecret(response.headers.get(SERVER_PROOF), run.secrets.server)) {
      await response.body?.cancel();
      throw new NoServer(`Another program holds port ${port}, and its answer was ignored. Choose another port.`);
    }
    if (!response.ok) throw new NoServer((await response.json()).error);
    return response;
  }
}
