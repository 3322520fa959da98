import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { privateFolder } from "../../home.ts";
import { fileVersion, jsonFilesIn, readJsonFile } from "../../text/json_file.ts";
import { parseSettings } from "../parse_settings.ts";
import { BUILT_IN_PRESETS } from "./built_in.ts";
import { type Preset, presetId } from "./preset.ts";

const fileSchema = z.object({
  version: fileVersion,
  name: z.string(),
  group: z.string(),
  settings: z.unknown(),
  unsupported: z.array(z.string()).optional(),
});

/** Enough of a preset to choose it by. */
type Named = Pick<Preset, "id" | "name" | "group" | "description">;

const SUGGESTED = 5;

/** The id of a user's preset. Its group keeps it apart from the built-in ones and from namesakes. */
export function userPresetId({ group, name }: Omit<Named, "id">): string {
  if (!presetId(name) || !presetId(group)) throw new Error("A preset's name and group each need a letter or a digit.");
  return `${presetId(group)}.${presetId(name)}`;
}

/** The built-in presets and the user's own, with a warning for each file of theirs that cannot be read. */
export function loadPresets(home: string): { presets: Preset[]; warnings: string[] } {
  const folder = join(home, "presets");
  const presets = [...BUILT_IN_PRESETS];
  const warnings: string[] = [];
  for (const file of jsonFilesIn(folder)) {
    try {
      const { name, group, settings, unsupported } = readJsonFile(join(folder, file), fileSchema);
      presets.push({ id: file.slice(0, -".json".length), name, group, settings: parseSettings(settings), unsupported });
    } catch (error) {
      warnings.push(`${join(folder, file)} is left out: ${(error as Error).message}`);
    }
  }
  return { presets, warnings };
}

export const presetExists = (home: string, id: string): boolean => existsSync(join(home, "presets", `${id}.json`));

/** Stores a user's preset, whole or not at all, in place of any with its id. */
export function savePreset(home: string, { id, name, group, settings, unsupported }: Preset): void {
  const path = join(privateFolder(home, "presets"), `${id}.json`);
  const text = JSON.stringify({ version: 1, name, group, settings, unsupported }, null, 2);
  writeFileSync(`${path}.part`, `${text}\n`, { flush: true });
  Deno.renameSync(`${path}.part`, path);
}

/** The presets that have each of these words in their group, name or description. */
export function presetsAbout<T extends Named>(presets: readonly T[], text: string): T[] {
  const words = text.normalize().toLowerCase().split(/[\s-]+/);
  return presets.filter(({ group, name, description = "" }) =>
    words.every((word) => `${group} ${name} ${description}`.normalize().toLowerCase().includes(word))
  );
}

/** The preset with this id, name or `group > name`. A name that several have is refused, with their ids. */
export function choosePreset<T extends Named>(presets: readonly T[], wanted: string): T {
  const plain = (text: string): string =>
    text.normalize().toLowerCase().split(">").map((part) => part.trim()).join(">");
  const exact = presets.filter(({ id }) => id === wanted);
  const found = exact.length > 0
    ? exact
    : presets.filter(({ id, name, group }) => [id, name, `${group}>${name}`].map(plain).includes(plain(wanted)));
  if (found.length === 1) return found[0];
  const choices = (some: T[]): string => some.map(({ id, group, name }) => `"${id}" (${group} > ${name})`).join(", ");
  if (found.length > 1) {
    throw new Error(`Several presets are named "${wanted}": ${choices(found)}. Give one of these ids.`);
  }
  const related = presetsAbout(presets, wanted).slice(0, SUGGESTED);
  if (related.length > 0) throw new Error(`There is no preset "${wanted}". These may suit: ${choices(related)}.`);
  const nearest = closest(wanted.slice(0, 80), presets.map(({ name }) => name));
  throw new Error(`There is no preset "${wanted}". The nearest name is "${nearest}"; presets.list shows them all.`);
}
