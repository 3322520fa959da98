// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";

/** Gives what ExifTool prints, and its verdict. */
async function run(args: string[]) {
  const { success, stdout, stderr } = await new Deno.Command("exiftool", { args }).output();
  return { success, printed: new TextDecoder().decode(stdout), complaint: new TextDecoder().decode(stderr) };
}

/** Has ExifTool make or change files. It must succeed, or the test would go on with files that it did not mean. */
export async function writeWithExiftool(...args: string[]): Promise<void> {
  assert(!args.includes("-o"), "With -overwrite_original, -o would delete the source. Change a copy in place.");
  const { success, complaint } = await run(["-overwrite_original", "-m", ...args]);
  assert(success, complaint);
}

/** What ExifTool finds in each file, with numbers unformatted. Names are `Group:Tag`, unless `args` ask for other groups. */
export async function exiftool(...args: string[]): Promise<Record<string, any>[]> {
  const groups = args.some((arg) => arg.startsWith("-G")) ? [] : ["-G0"];
  return JSON.parse((await run(["-json", "-n", ...groups, ...args])).printed);
}
