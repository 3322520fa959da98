import { existsSync, readdirSync } from "node:fs";
import { z } from "zod";
import { decodeText } from "./decode_text.ts";

/** Far above a preset that holds every mask and spot that it can. */
const MAX_MEGABYTES = 32;
const MAX_FAULTS = 5;

/** Throws the bare cause if the bytes are not JSON. */
export function parseJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  if (text.trim() === "") throw new Error("it is empty.");
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`it is not valid JSON (${(cause as Error).message}).`, { cause });
  }
}

/** Reads a file of settings, which a person may have edited. Throws the bare cause if it does not fit the schema. */
export function readJsonFile<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  const { isFile, size } = Deno.statSync(path);
  if (!isFile) throw new Error("it is not a file.");
  if (size > MAX_MEGABYTES * 1e6) throw new Error(`it is larger than ${MAX_MEGABYTES} MB.`);
  const { data, error } = schema.safeParse(parseJson(Deno.readFileSync(path)));
  if (!error) return data;
  const faults = error.issues.slice(0, MAX_FAULTS).map(({ path, message }) =>
    `${path.join(".") || "its content"} is wrong (${message.slice(0, 300)})`
  );
  throw new Error(`${faults.join("; ")}.`);
}

/** The `version` of the files that this release writes. */
export const fileVersion = z.literal(1, "it must be the number 1; a higher one needs a newer Lighthand");

/** The names of a folder's JSON files, in order. macOS leaves a hidden twin of each on some disks. */
export function jsonFilesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => /^[^.].*\.json$/is.test(name)).sort();
}
