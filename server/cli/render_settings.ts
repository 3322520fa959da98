import { parseSettings } from "../../engine/develop/parse_settings.ts";
import { presetWarnings } from "../../engine/develop/presets/preset.ts";
import { applyPatch, type Settings, type SettingsPatch } from "../../engine/develop/settings.ts";
import { fitToPhoto } from "../../engine/develop/white_balance.ts";
import { decodeText } from "../../engine/text/decode_text.ts";
import { lighthandHome, userPath } from "../../engine/home.ts";
import { reasonOf } from "../../engine/files/disk.ts";
import type { PhotoFile } from "../../engine/files/photo_file.ts";
import { UsageError } from "./usage.ts";

export interface SettingsChoice {
  set: string[];
  settings?: string;
  preset?: string;
}

/** The photo's own settings, then the preset's, the file's and each `--set`, the later overruling the earlier. */
export async function chooseSettings(
  file: PhotoFile,
  choice: SettingsChoice,
): Promise<{ settings: Settings; warnings: string[] }> {
  const warnings: string[] = [];
  let settings = file.metadata.settings ?? {};
  const apply = (patch: SettingsPatch): void => {
    const fitted = fitToPhoto(patch, file.info);
    if (fitted.skipped) warnings.push(fitted.skipped);
    settings = applyPatch(settings, fitted.patch);
  };
  if (choice.preset) {
    const { choosePreset, loadPresets } = await import("../../engine/develop/presets/preset_shelf.ts");
    const preset = choosePreset(loadPresets(lighthandHome()).presets, choice.preset);
    apply(preset.settings);
    warnings.push(...presetWarnings(preset));
  }
  if (choice.settings) apply(await readSettingsFile(userPath(choice.settings), file, warnings));
  apply(parseSettings(Object.fromEntries(choice.set.map((pair) => pairOf("--set", pair)))));
  return { settings, warnings };
}

export function pairOf(option: string, text: string): [key: string, value: string] {
  const [, key, value] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
  if (!key) throw new UsageError(`${option} takes NAME=VALUE, but was given "${text}".`);
  return [key, value];
}

async function readSettingsFile(path: string, { info }: PhotoFile, warnings: string[]): Promise<SettingsPatch> {
  try {
    const text = decodeText(await Deno.readFile(path));
    if (!text.trimStart().startsWith("<")) {
      const data = JSON.parse(text);
      // What `develop.get` answers serves as it is.
      return parseSettings(data?.settings ?? data);
    }
    const [{ XmpPacket }, { readSettings }] = await Promise.all([
      import("../../engine/metadata/xmp/packet.ts"),
      import("../../engine/develop/adobe/camera_raw.ts"),
    ]);
    const { patch, unsupported } = readSettings(XmpPacket.parse(text), info, "borrowed");
    if (!patch) throw new Error("it has no develop settings to apply.");
    if (unsupported.length > 0) {
      warnings.push(`${path} has settings that Lighthand does not use: ${unsupported.join(", ")}.`);
    }
    return patch;
  } catch (cause) {
    throw new Error(`Cannot use the settings in ${path}: ${reasonOf(cause)}`, { cause });
  }
}
