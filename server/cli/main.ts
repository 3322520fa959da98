import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../../engine/version.ts";
import { UsageError } from "./usage.ts";

const repeated = (value: string, earlier: string[]): string[] => [...earlier, value];

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** Runs one subcommand and gives the exit status. Each is loaded only when chosen, to keep starting quick. */
export async function main(args: string[]): Promise<number> {
  let status = 0;
  const finish = async (work: Promise<number>): Promise<void> => void (status = await work);
  const program = new Command("lighthand")
    .description("Hands and eyes for AI agents in Lightroom Classic, or in a photo library of Lighthand's own.")
    .version(VERSION)
    .exitOverride();
  const onLibrary = (name: string, description: string): Command =>
    program.command(name).description(description)
      .option("--library <dir>", "the library's folder; made if it is new")
      .option("--demo", "fill a new library with generated photos; alone, it is a throwaway");
  const onEitherHost = (name: string, description: string): Command =>
    onLibrary(name, description).addOption(
      new Option("--connect [host:port]", "use a running server; by default Lightroom's").conflicts([
        "library",
        "demo",
      ]),
    );

  onEitherHost("mcp", "speak MCP on stdin and stdout")
    .argument("[files...]", "photos and folders to import")
    .option("--compact", "list at most 40 tools; command_run reaches the rest")
    .action(async (files, options) => finish((await import("./mcp.ts")).mcp(files, options)));

  onLibrary("serve", "serve Lightroom, or a library and its light table, over HTTP on this computer")
    .argument("[files...]", "photos and folders to import")
    .option("--port <n>", "7981 for Lightroom, 7980 for a library; 0 picks a free one", wholeNumber(0, 65535))
    .option("--open", "open the light table in the browser")
    .option("--home <dir>", "in place of LIGHTHAND_HOME")
    .action(async (files, options) => finish((await import("./serve.ts")).serve(files, options)));

  onEitherHost("run", "run commands in a chain, by default on a throwaway library")
    .argument("[steps...]", "each command's id, then its parameters as key=value or JSON objects")
    .option("--import <path>", "import this first; repeatable", repeated, [])
    .option("--script <file>", "one {command, params} per line; - is stdin")
    .option("--keep-going", "go on after a step fails")
    .addHelpText("after", "\nExample:\n  lighthand run --import a.jpg develop.auto app.export path=out.jpg")
    .action(async (steps, options) => finish((await import("./run.ts")).run(steps, options)));

  onEitherHost("call", "make one tool call through an MCP client; by default to the running server")
    .argument("[tool]")
    .argument("[json]", "its arguments")
    .option("--list", "list the tools")
    .action(async (tool, json, options) => finish((await import("./call.ts")).call(tool, json, options)));

  program.command("render").description("develop one photo, with no library")
    .argument("<in>", "the photo; its sidecar is applied first")
    .requiredOption("-o, --output <out>", "the file to write; its extension gives the format")
    .option("--set <control=n>", "a slider's value; repeatable", repeated, [])
    .option("--settings <file>", "settings as JSON or XMP")
    .option("--preset <id>")
    .option("--size <n>", "pixels on the long edge; by default full size")
    .option("--opt <key=value>", "an export option; repeatable", repeated, [])
    .action(async (input, options) => finish((await import("./render.ts")).render(input, options)));

  program.command("commands").description("list the commands").option("--json", "with their parameters")
    .action(async (options) => (await import("./listings.ts")).listCommands(options));
  program.command("controls").description("list the develop controls").option("--json")
    .action(async (options) => (await import("./listings.ts")).listControls(options));

  program.command("calibrate").description("make developed raws look like each camera's own JPEGs")
    .argument("<folder>", "raws with embedded previews")
    .option("--max <n>", "the most photos to use per camera", wholeNumber(2, 10_000))
    .action(async (folder, options) => finish((await import("./calibrate.ts")).calibrate(folder, options)));

  const onThisComputer = (name: string, description: string): Command =>
    program.command(name).description(description)
      .option("--modules <dir>", "Lightroom's Modules folder, if it is not in the usual place")
      .option("--port <n>", "the port to check, if you changed it in the Plug-in Manager", wholeNumber(1, 65535));

  onThisComputer("setup", "install the Lightroom plug-in, and register with the MCP clients that are found")
    .argument("[client]", "only claude-desktop, claude-code, cursor, vscode, lm-studio or codex")
    .option("-y, --yes", "accept the warning and the changes without being asked")
    .option("--print", "show the changes and a client's entry, and change nothing")
    .option("--remove", "undo the set-up; with a client, for that one only")
    .addOption(
      new Option("--library <dir>", "use a library of Lighthand's own instead of Lightroom")
        .conflicts(["modules", "port", "remove"]),
    )
    .action(async (client, options) => void (status = (await import("./setup.ts")).setup(client, options)));

  onThisComputer("doctor", "check each link from this program to the MCP clients, and say how to fix a broken one")
    .option("--json", "a report with no secrets, for sharing")
    .action(async (options) => finish((await import("./doctor.ts")).doctor(options)));

  try {
    await program.parseAsync(bindAddress(args), { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    console.error(`lighthand: ${(error as Error).message}`);
    return error instanceof UsageError ? 2 : 1;
  }
}

/** `--connect` takes the next word only if it is an address, so that `call --connect get_status` reads as meant. */
function bindAddress(args: string[]): string[] {
  return args.map((arg, index) =>
    arg === "--connect" && !/^([^=]*:)?\d+$/.test(args[index + 1] ?? "") ? "--connect=" : arg
  );
}
