import { jsonSchema, paramsSchema } from "../../engine/runtime/arguments.ts";
import { CONTROLS } from "../../engine/develop/controls.ts";
import { allCommands } from "./all_commands.ts";

export function listCommands({ json }: { json?: boolean }): void {
  const commands = allCommands();
  if (!json) return console.log(commands.map(({ id, title }) => `${id.padEnd(22)}${title}`).join("\n"));
  const described = commands.map((command) => {
    const { id, title, description, effect, needs, menu, shortcut } = command;
    return { id, title, description, effect, needs, menu, shortcut, params: jsonSchema(paramsSchema(command)) };
  });
  console.log(JSON.stringify(described, null, 2));
}

export function listControls({ json }: { json?: boolean }): void {
  if (json) return console.log(JSON.stringify(CONTROLS, null, 2));
  for (const { id, min, max, default: initial, adobe } of CONTROLS) {
    console.log(`${id.padEnd(28)}${`${min} to ${max} (${initial ?? "as shot"})`.padEnd(26)}${adobe}`);
  }
}
