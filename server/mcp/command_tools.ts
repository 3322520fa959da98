import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { closest } from "fastest-levenshtein";
import type { Host } from "../../engine/catalog/catalog.ts";
import { refuseUnknownNames, UnknownName } from "../../engine/runtime/arguments.ts";
import type { Call } from "../../engine/runtime/scheduler.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { coreTools } from "./core_tools.ts";
import { NAMED_TOOLS, type NamedTool } from "./named_tools.ts";
import { commandTool, listing, type ToolDefinition } from "./tool.ts";
import { toolResult } from "./tool_result.ts";
import { errorResult, type ToolService } from "./tool_service.ts";

/** A runner's commands as tools. Each tool is built once, when first listed or called. */
export class CommandTools implements ToolService {
  readonly host: Host;
  readonly #runner: CommandRunner;
  readonly #servesWindow: boolean;
  readonly #rows: Map<string, NamedTool>;
  readonly #core: ToolDefinition[];
  readonly #tools: Map<string, ToolDefinition>;
  readonly #listings = new Map<string, Tool>();

  constructor(runner: CommandRunner, { servesWindow = false } = {}) {
    this.host = runner.host;
    this.#runner = runner;
    this.#servesWindow = servesWindow;
    const library = runner.host === "library";
    const named = NAMED_TOOLS.filter(({ where, command }) =>
      runner.commands.has(command) && (where === "window" ? library : (where ?? runner.host) === runner.host)
    );
    const direct = [...library ? runner.commands.keys() : []]
      .map((command) => ({ name: `cmd_${command.replaceAll(".", "_")}`, command }));
    this.#rows = new Map([...named, ...direct].map((row) => [row.name, row]));
    this.#core = coreTools(runner);
    this.#tools = new Map(this.#core.map((tool) => [tool.name, tool]));
  }

  /** The names on offer now. Lightroom's developer switch changes them. */
  async names(compact: boolean): Promise<string[]> {
    const developer = this.host === "lightroom" && await this.#runner.can("developer");
    const rows = [...this.#rows.values()].filter(({ name, where, command }) => {
      if (name.startsWith("cmd_")) return !compact;
      if (where === "window") return this.#servesWindow;
      return developer || this.#runner.command(command).needs !== "developer";
    });
    return [...this.#core, ...rows].map(({ name }) => name);
  }

  async list(compact: boolean): Promise<Tool[]> {
    return (await this.names(compact)).map((name) => {
      if (!this.#listings.has(name)) this.#listings.set(name, listing(this.#tool(name)));
      return this.#listings.get(name)!;
    });
  }

  async call(name: string, args: Record<string, unknown>, call: Call): Promise<CallToolResult> {
    const tool = this.#tool(name);
    refuseUnknownNames(name, args, Object.keys(tool.schema.shape));
    try {
      return toolResult(await tool.run(args, call));
    } catch (error) {
      if (error instanceof TypeError || error instanceof ReferenceError) console.error(`${name} crashed:`, error);
      return errorResult(error);
    }
  }

  #tool(name: string): ToolDefinition {
    if (this.#rows.has(name) && !this.#tools.has(name)) {
      this.#tools.set(name, commandTool(this.#runner, this.#rows.get(name)!));
    }
    const tool = this.#tools.get(name);
    if (tool) return tool;
    const typed = name.slice(0, 80);
    const command = NAMED_TOOLS.find((row) => row.name === name)?.command;
    const twin = [...this.#rows.values()].find((row) => row.command === command)?.name;
    const nearest = twin ?? closest(typed, [...this.#tools.keys(), ...this.#rows.keys()]);
    throw new UnknownName(`Unknown tool "${typed}". Did you mean "${nearest}"?`);
  }
}
