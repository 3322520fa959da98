import { basename, extname } from "node:path";
import { extensionOf } from "../../image/file_names.ts";
import { XmpPacket } from "../../metadata/xmp/packet.ts";
import type { SettingsPatch } from "../settings.ts";
import { adobeValues } from "./camera_raw.ts";
import { fromAdobe } from "./convert.ts";
import { ANY_PHOTO } from "./crop.ts";
import { withLook } from "./look.ts";
import { readLuaTable } from "./lrtemplate.ts";
import { isOn } from "./switches.ts";

interface ImportedPreset {
  name: string;
  group?: string;
  /** Every value that the preset sets, defaults too. */
  settings: SettingsPatch;
  /** Adobe's names for what it also sets and we cannot render. */
  unsupported: string[];
}

interface Contents {
  name: unknown;
  group?: unknown;
  values: Record<string, unknown>;
}

/** Reads one of Lightroom's develop presets, `.xmp` or `.lrtemplate`. A photo's sidecar serves as one too. */
export function readPreset(text: string, fileName: string): ImportedPreset {
  try {
    if (text.trim() === "") throw new Error("it is empty.");
    const { name, group, values } = extensionOf(fileName) === "lrtemplate" ? fromLua(text) : fromXmp(text);
    const { patch, unsupported } = withLook(fromAdobe({ ...values, HasCrop: false }, ANY_PHOTO), values);
    if (isOn(values.HasCrop)) unsupported.push("Crop");
    if (Object.keys(patch).length === 0) {
      const others = unsupported.length > 0 ? `, only ${unsupported.join(", ")}` : "";
      throw new Error(`it has no develop settings that Lighthand renders${others}.`);
    }
    const folder = shownName(group);
    return {
      name: shownName(name) || basename(fileName, extname(fileName)),
      ...(folder && { group: folder }),
      settings: patch,
      unsupported,
    };
  } catch (cause) {
    throw new Error(`Cannot read the preset ${fileName}: ${(cause as Error).message}`, { cause });
  }
}

function fromXmp(text: string): Contents {
  const values = adobeValues(XmpPacket.parse(text));
  if (values.PresetType === "Look") throw new Error("it is a profile, whose colour tables Lighthand cannot use.");
  return { name: values.Name, group: values.Group, values };
}

function fromLua(text: string): Contents {
  const { title, internalName, type, value } = readLuaTable(text);
  if (type !== "Develop") throw new Error(`its type is ${JSON.stringify(type) ?? "missing"}, not "Develop".`);
  return { name: title ?? internalName, values: { ...(value as { settings?: object } | undefined)?.settings } };
}

function shownName(value: unknown): string {
  return typeof value === "string" ? value.replace(/^\$\$\$\/[^=]*=/, "").trim() : "";
}
