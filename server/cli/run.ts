import { decodeText } from "../../engine/text/decode_text.ts";
import { userPath } from "../../engine/home.ts";
import { textOf, type ToolService } from "../mcp/tool_service.ts";
import { connect, type HostChoice } from "./connection.ts";
import { parseScript, parseSteps, type Step } from "./steps.ts";
import { progressDisplay, resultData } from "./terminal_output.ts";
import { partlyFailed, UsageError } from "./usage.ts";

interface RunOptions extends HostChoice {
  import: string[];
  script?: string;
  keepGoing?: boolean;
}

type Outcome = { command: string; ok: boolean; result?: object; error?: string; ms: number };

export async function run(words: string[], options: RunOptions): Promise<number> {
  const steps = [...options.script ? parseScript(await readScript(options.script)) : [], ...parseSteps(words)];
  if (steps.length + options.import.length === 0) {
    throw new UsageError("Give at least one step. `lighthand commands` lists them, and `run --help` shows how.");
  }
  await using connection = await connect({ ...options, throwaway: true });
  await connection.establish();

  let status = 0;
  const succeeded = ({ ok, result }: Outcome): boolean => ok && !partlyFailed(result);
  if (options.import.length > 0) {
    const params = { paths: options.import.map(userPath) };
    const outcome = await runStep(connection.tools, { command: "library.import", params });
    if (succeeded(outcome)) {
      const { warnings = [] } = outcome.result as { warnings?: string[] };
      for (const warning of warnings) console.error(`lighthand: ${warning}`);
    } else {
      console.error(`lighthand: --import: ${outcome.error ?? JSON.stringify(outcome.result)}`);
      status = 1;
    }
  }
  for (const step of steps) {
    if (status !== 0 && !options.keepGoing) break;
    const outcome = await runStep(connection.tools, step);
    console.log(JSON.stringify(outcome));
    if (!succeeded(outcome)) status = 1;
  }
  return status;
}

async function readScript(path: string): Promise<string> {
  try {
    const stream = path === "-" ? Deno.stdin.readable : (await Deno.open(userPath(path))).readable;
    return decodeText(await new Response(stream).bytes());
  } catch (cause) {
    throw new UsageError(`Cannot read the script: ${(cause as Error).message}`, { cause });
  }
}

async function runStep(tools: ToolService, { command, params }: Step): Promise<Outcome> {
  using progress = progressDisplay(command);
  const start = performance.now();
  const call = { clientName: "lighthand run", onProgress: progress.report };
  const answer = await tools.call("command_run", { id: command, params }, call);
  const ms = Math.round(performance.now() - start);
  return answer.isError
    ? { command, ok: false, error: textOf(answer), ms }
    : { command, ok: true, result: resultData(answer), ms };
}
