import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PROJECT = fileURLToPath(new URL("../../", import.meta.url));
/** Sample photos and peers' settings. Their licences and size keep them beside the project, not in it. */
export const SHARED = join(PROJECT, "..", "shared");

/** On a user's machine a test that lacks something is skipped; CI sets this to make that a failure. */
function absent(what: string, present: boolean): boolean {
  if (!present && Deno.env.get("LIGHTHAND_TEST_ALL")) throw new Error(`${what} is missing.`);
  return !present;
}

export const withoutShared = absent(SHARED, existsSync(join(SHARED, "photos")));

export function sharedPhoto(path: string): string {
  return join(SHARED, "photos", path);
}

export function findProgram(name: string): string | undefined {
  const file = Deno.build.os === "windows" ? `${name}.exe` : name;
  return Deno.env.get("PATH")!.split(delimiter).map((folder) => join(folder, file)).find((path) => existsSync(path));
}

export function missingProgram(name: string): boolean {
  return absent(name, findProgram(name) !== undefined);
}

export function sharedSample(path: string): string {
  return join(SHARED, "samples", path);
}
