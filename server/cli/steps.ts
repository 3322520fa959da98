import { z } from "zod";
import { parseArguments } from "../../engine/runtime/arguments.ts";
import { commandParams } from "../../engine/runtime/batch.ts";
import { UsageError } from "./usage.ts";

export interface Step {
  command: string;
  params: Record<string, unknown>;
}

const scriptLine = z.strictObject({
  command: z.string().optional(),
  method: z.string().optional(),
  params: commandParams.default({}),
});

/** Each command's id is followed by its parameters. Values stay text; the command reads them as its schema wants. */
export function parseSteps(words: string[]): Step[] {
  const steps: Step[] = [];
  for (const word of words) {
    const pair = /^(\w+)=(.*)$/s.exec(word);
    if (!pair && !word.trimStart().startsWith("{")) {
      steps.push({ command: word, params: {} });
      continue;
    }
    const step = steps.at(-1);
    if (!step) throw new UsageError(`${word} comes before any command. Start with a command's id, such as photo.rate.`);
    step.params = { ...step.params, ...(pair ? { [pair[1]]: pair[2] } : parseJson(word, word)) };
  }
  return steps;
}

export function parseScript(text: string): Step[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const place = `Line ${index + 1} of the script`;
    const json = parseJson(line, place);
    try {
      const { method, command = method, params } = parseArguments("it", scriptLine, json);
      if (!command) throw new Error('it names no command. Write {"command": "photo.rate", "params": {"rating": 5}}.');
      return { command, params };
    } catch (cause) {
      throw new UsageError(`${place}: ${(cause as Error).message}`, { cause });
    }
  });
}

export function parseJson(text: string, what: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    if (typeof value !== "object" || value === null || Array.isArray(value)) throw new Error("it is not an object");
    return value;
  } catch (cause) {
    const hint = text.includes("\0") ? "it is saved as UTF-16; save it as UTF-8" : (cause as Error).message;
    throw new UsageError(`${what} must be a JSON object, but ${hint}.`, { cause });
  }
}
