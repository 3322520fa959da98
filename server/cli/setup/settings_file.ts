import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Client } from "./clients.ts";
import { ENTRY_NAME, isTable, type Table } from "./settings_format.ts";
import { writeWholeSync } from "../../../engine/files/whole_file_sync.ts";

const BOM = "\uFEFF";

/** What our entry should become, given what it is. */
export type Revision = (entry: Table | undefined) => Table | undefined;

/** Our entry in a client's settings. Throws why, if the file cannot be understood. */
export function readEntry(client: Client, path: string): Table | undefined {
  return contentOf(client, readText(path)).entry;
}

/** The file's text after a revision, or nothing if it needs none. Throws unless all else would mean the same. */
export function revisedText(client: Client, path: string, revise: Revision): string | undefined {
  const text = readText(path);
  const { entry: present, rest } = contentOf(client, text);
  const entry = revise(present);
  if (isDeepStrictEqual(entry, present)) return undefined;
  if (existsSync(path) && !(statSync(path).mode & 0o200)) throw new Error("it is read-only");
  try {
    const bom = text.startsWith(BOM) ? BOM : "";
    const revised = bom + client.format.withEntry(text.slice(bom.length), client.section, entry);
    if (isDeepStrictEqual(contentOf(client, revised), { entry, rest })) return revised;
  } catch {
    // The same refusal as for a wrong result.
  }
  throw new Error(`"${client.section}" is written twice, or in a form that cannot be added to`);
}

/** Replaces the file, through any link and with its mode. Gives the backup's path, if there was a file. */
export function saveSettings(path: string, text: string): string | undefined {
  const target = linkTarget(path);
  if (!existsSync(target)) return void writeWholeSync(target, text, 0o600);
  const [before, mode] = [readFileSync(target), statSync(target).mode & 0o777];
  // Beside the link, not its target, which is often in a repository that is shared.
  let backup = `${path}.lighthand-backup`;
  for (let number = 2; existsSync(backup) && !before.equals(readFileSync(backup)); number++) {
    backup = `${path}.lighthand-backup-${number}`;
  }
  writeWholeSync(backup, before, mode);
  writeWholeSync(target, text, mode);
  return backup;
}

/** A file with our entry alone, for pasting. */
export function snippet({ format, section }: Client, entry: Table): string {
  return format.withEntry("", section, entry).trimEnd();
}

function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return existsSync(path) ? realpathSync(path) : resolve(realpathSync(dirname(path)), readlinkSync(path));
}

function readText(path: string): string {
  if (!existsSync(path)) return "";
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error("it is not saved as UTF-8");
  }
}

function contentOf({ format, section }: Client, text: string): { entry?: Table; rest: Table[] } {
  // The clone has ordinary prototypes, which comparing needs.
  const settings = structuredClone(format.parse(text.replace(/^\uFEFF/, "")));
  if (!isTable(settings)) throw new Error("it does not hold an object");
  const { [section]: servers = {}, ...others } = settings;
  if (!isTable(servers)) throw new Error(`its "${section}" is not an object`);
  const { [ENTRY_NAME]: entry, ...otherServers } = servers;
  if (entry !== undefined && !isTable(entry)) throw new Error(`its "${ENTRY_NAME}" is not an object`);
  return { entry, rest: [others, otherServers] };
}
