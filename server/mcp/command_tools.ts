import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { closest } from "fastest-levenshtein";
import type { Host } from "../../engine/catalog/catalog.ts";
import { refuseUnknownNames, UnknownName } from "../../engine/runtime/arguments.ts";
import type { CommandRunner } from "../../engine/runtime/runner.ts";
import { coreTools } from "./core_tools.ts";
import { NAMED_TOOLS, type NamedTool, SECOND_NAMES } from "./named_tools.ts";
import { appTool, reviewTool } from "./review.ts";
import { commandTool, listing, type ToolDefinition } from "./tool.ts";
import { toolResult } from "./tool_result.ts";
import { errorResult, type ToolCall, type ToolService } from "./tool_service.ts";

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
    const named = NAMED_TOOLS.filter(({ command }) => runner.commands.has(command));
    const direct = [...runner.host === "library" ? runner.commands.keys() : []]
      .map((command) => ({ name: `cmd_${command.replaceAll(".", "_")}`, command }));
    this.#rows = new Map([...named, ...direct].map((row) => [row.name, row]));
    this.#core = [...coreTools(runner), reviewTool(runner)];
    this.#tools = new Map([...this.#core, appTool(runner)].map((tool) => [tool.name, tool]));
  }

  /** The names on offer now. Lightroom's developer switch changes them. */
  async names(compact: boolean): Promise<string[]> {
    const developer = this.host === "lightroom" && await this.#runner.has("developer");
    const rows = [...this.#rows.values()].filter((row) => this.#isListed(row, compact, developer));
    const names = [...this.#core, ...rows].map(({ name }) => name);
    return compact && this.#servesWindow ? names.filter((name) => !SECOND_NAMES.has(name)) : names;
  }

  #isListed({ name, where, command: id }: NamedTool, compact: boolean, developer: boolean): boolean {
    const command = this.#runner.command(id);
    if (name.startsWith("cmd_")) {
      const hasWindowTool = NAMED_TOOLS.some((row) => row.command === id && row.where === "window");
      const lacksWindow = command.unavailable !== undefined && !this.#servesWindow;
      return !compact && !hasWindowTool && !lacksWindow && this.#runner.supports(command);
    }
    if (where === "window") return this.#servesWindow;
    return (where ?? this.host) === this.host && (developer || !command.needs.includes("developer"));
  }

  async list(compact: boolean): Promise<Tool[]> {
    return (await this.names(compact)).map((name) => {
      if (!this.#listings.has(name)) this.#listings.set(name, listing(this.#tool(name)));
      return this.#listings.get(name)!;
    });
  }

  async call(name: string, args: Record<string, unknown>, call: ToolCall): Promise<CallToolResult> {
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
    const nearest = closest(typed, [...this.#core.map(({ name }) => name), ...this.#rows.keys()]);
    throw new UnknownName(`Unknown tool "${typed}". Did you mean "${nearest}"?`);
  }
}
