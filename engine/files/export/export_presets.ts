// Export options under a name. The user's own are files in Lighthand's home, so every catalog has them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SIZE_OPTIONS } from "../../develop/output_options.ts";
import { presetId } from "../../develop/presets/preset.ts";
import { privateFolder } from "../../home.ts";
import { attempt } from "../../image/attempt.ts";
import { fileVersion, jsonFilesIn, readJsonFile } from "../../text/json_file.ts";
import { reasonOf } from "../disk.ts";
import { writeWhole } from "../whole_file.ts";
import { type PresetOptions, presetOptions } from "./preset_options.ts";

export interface ExportPreset {
  name: string;
  options: PresetOptions;
  builtIn?: true;
}

const FOLDER = "export-presets";
const fileSchema = z.object({ version: fileVersion, name: z.string(), options: presetOptions });

const SCREEN = { quality: 85, sharpen: "screen" } as const;
const PAPER = { quality: 95, sharpen: "glossy" } as const;

const BUILT_IN: Record<string, PresetOptions> = {
  "web": { ...SCREEN, longEdge: 2048 },
  "email": { ...SCREEN, longEdge: 1280, limitKb: 400 },
  "social": { ...SCREEN, aspect: "4:5", width: 1080, height: 1350 },
  "social-square": { ...SCREEN, aspect: "1:1", longEdge: 1080 },
  "social-story": { ...SCREEN, aspect: "9:16", width: 1080, height: 1920 },
  "print": { ...PAPER, longEdge: 0, ppi: 300 },
  "print-4x6": { ...PAPER, print: "4x6in" },
  "print-8x10": { ...PAPER, print: "8x10in" },
  "print-a4": { ...PAPER, print: "21x29.7cm" },
};

/** The file of the user's preset of this name. One that was copied or renamed by hand need not be named after it. */
function pathOf(home: string, name: string): string {
  const usual = join(home, FOLDER, `${presetId(name)}.json`);
  const hasName = (path: string): boolean => presetId(attempt(() => readPreset(path).name) ?? "") === presetId(name);
  return existsSync(usual) ? usual : filesOf(home).find(hasName) ?? usual;
}

function filesOf(home: string): string[] {
  return jsonFilesIn(join(home, FOLDER)).map((file) => join(home, FOLDER, file));
}

function readPreset(path: string): ExportPreset {
  try {
    const { name, options } = readJsonFile(path, fileSchema);
    return { name, options };
  } catch (cause) {
    throw new Error(`Cannot use ${path}: ${reasonOf(cause)}`, { cause });
  }
}

/** The built-in presets and the user's own, with a warning for each file of theirs that cannot be read. */
export function listExportPresets(home: string): { presets: ExportPreset[]; warnings: string[] } {
  const presets = Object.entries(BUILT_IN).map(([name, options]): ExportPreset => ({ name, options, builtIn: true }));
  const warnings: string[] = [];
  for (const path of filesOf(home)) {
    try {
      presets.push(readPreset(path));
    } catch (error) {
      warnings.push((error as Error).message);
    }
  }
  return { presets, warnings };
}

/** A preset's options under the given ones. A size that is given replaces the preset's, whichever way each states it. */
export function withPreset<Given extends PresetOptions>(home: string, name: string, given: Given): Given {
  const path = pathOf(home, name);
  const { options } = existsSync(path) ? readPreset(path) : builtInPreset(home, name);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as Given;
  const hasSize = SIZE_OPTIONS.some((option) => option in stated);
  const inherited = Object.entries(options).filter(([option]) => !hasSize || !SIZE_OPTIONS.some((it) => it === option));
  return { ...Object.fromEntries(inherited), ...stated };
}

function builtInPreset(home: string, name: string): ExportPreset {
  if (Object.hasOwn(BUILT_IN, presetId(name))) return { name, options: BUILT_IN[presetId(name)] };
  const names = listExportPresets(home).presets.map(({ name }) => name).join(", ");
  throw new Error(`There is no export preset "${name}". There are: ${names}.`);
}

function requireOwnName(name: string): void {
  if (!presetId(name)) throw new Error("A preset's name needs a letter or a digit.");
  if (Object.hasOwn(BUILT_IN, presetId(name))) throw new Error(`"${name}" is built in. Choose another name.`);
}

export async function saveExportPreset(
  home: string,
  { name, options }: ExportPreset,
  { overwrite, dryRun }: { overwrite: boolean; dryRun: boolean },
): Promise<void> {
  requireOwnName(name);
  if (!overwrite && existsSync(pathOf(home, name))) {
    throw new Error(`There is already an export preset "${name}". Pass overwrite: true to replace it.`);
  }
  if (dryRun) return;
  privateFolder(home, FOLDER);
  const text = `${JSON.stringify({ version: 1, name, options }, null, 2)}\n`;
  await writeWhole(pathOf(home, name), new TextEncoder().encode(text), { replace: overwrite });
}

export function removeExportPreset(home: string, name: string, dryRun: boolean): void {
  requireOwnName(name);
  if (!existsSync(pathOf(home, name))) throw new Error(`There is no export preset "${name}".`);
  if (!dryRun) Deno.removeSync(pathOf(home, name));
}
