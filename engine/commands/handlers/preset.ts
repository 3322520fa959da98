// What the commands for develop presets do.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { requirePart, whyLacking } from "../../catalog/catalog.ts";
import type { HostPreset } from "../../catalog/parts.ts";
import { withWarnings, type WriteResult } from "../../catalog/write_result.ts";
import { settingsWithoutControl } from "../../develop/adobe/kept.ts";
import { readPreset } from "../../develop/adobe/preset.ts";
import { parseSettings } from "../../develop/parse_settings.ts";
import { type Preset, presetPatch, presetWarnings } from "../../develop/presets/preset.ts";
import {
  choosePreset,
  loadPresets,
  presetExists,
  presetsAbout,
  savePreset,
  userPresetId,
} from "../../develop/presets/preset_shelf.ts";
import {
  groupOf,
  GROUPS,
  nestSettings,
  PER_PHOTO_GROUPS,
  type Settings,
  whyOnlyInLightroom,
} from "../../develop/settings.ts";
import { callerPath } from "../../files/caller_path.ts";
import { reasonOf } from "../../files/disk.ts";
import { decodeText } from "../../text/decode_text.ts";
import type { Context, WriteContext } from "../../runtime/context.ts";
import { pageOf, type Paging } from "../../runtime/page.ts";
import { shortLists } from "../../runtime/short_lists.ts";
import { resolvePhoto } from "../../runtime/targets.ts";
import { findPendingMasks } from "./content_masks.ts";

const MAX_PRESET_BYTES = 20e6;

/** Where a new preset is kept. */
interface Storing {
  group?: string;
  overwrite?: boolean;
}

/** Ours, or one that only the host can apply. */
type AnyPreset = Preset | (Omit<Preset, "settings"> & { hosted: HostPreset });

async function allPresets({ catalog, home }: Context): Promise<{ presets: AnyPreset[]; warnings: string[] }> {
  const { presets, warnings } = loadPresets(home);
  const hosted = (await catalog.presets?.list() ?? []).map((it) => ({
    id: it.id,
    name: it.name,
    group: it.folder,
    hosted: it,
  }));
  return { presets: [...presets, ...hosted], warnings };
}

function savePresetDraft({ home, dryRun }: Context, draft: Omit<Preset, "id">, overwrite = false): string {
  const id = userPresetId(draft);
  if (!overwrite && presetExists(home, id)) {
    throw new Error(`The preset "${id}" exists. Choose another name, or pass overwrite: true.`);
  }
  if (!dryRun) savePreset(home, { ...draft, id });
  return id;
}

export async function listPresets(
  { filter = "", offset, limit }: Paging & { filter?: string },
  context: Context,
): Promise<{ total: number; nextOffset?: number; presets: Omit<Preset, "settings">[]; warnings?: string[] }> {
  const { presets, warnings } = await allPresets(context);
  const { items, total, nextOffset } = pageOf(presetsAbout(presets, filter), { offset, limit });
  const page = items.map(({ id, name, group, description }) => ({ id, name, group, description }));
  return { total, nextOffset, presets: page, ...shortLists({}, warnings) };
}

export async function applyPreset(
  { photos, preset: wanted, amount }: { photos: number[]; preset: string; amount: number },
  context: WriteContext,
): Promise<WriteResult & { preset: string; unsupported?: string[] }> {
  const preset = choosePreset((await allPresets(context)).presets, wanted);
  const label = `Preset ${preset.name}${amount === 100 ? "" : ` at ${amount}%`}`;
  const result = "hosted" in preset
    ? await context.observe(
      label,
      photos,
      () => requirePart(context.catalog, "presets").apply(photos, preset.hosted, amount, context.task),
    )
    : await context.develop(label, photos, (state) => presetPatch(preset, amount, state));
  const unfound = "settings" in preset && preset.settings.masks ? await findPendingMasks(context, photos) : [];
  return {
    ...withWarnings(result, [...presetWarnings(preset), ...unfound]),
    preset: preset.id,
    unsupported: preset.unsupported,
  };
}

interface NewPreset extends Storing {
  name: string;
  id?: number;
  groups?: string[];
  settings?: Record<string, unknown>;
}

export async function createPreset(
  { name, id, groups, settings: given, group = "User", overwrite }: NewPreset,
  context: Context,
): Promise<WriteResult & { preset: string }> {
  const { catalog, dryRun } = context;
  if (given && id) throw new Error("Give id or settings, not both.");
  const source = given
    ? parseSettings(given)
    : (await catalog.developStates([await resolvePhoto(catalog, id)]))[0].settings;
  const wanted = groups ?? GROUPS.filter((it) => given || !PER_PHOTO_GROUPS.includes(it));
  const unreadable = !given && wanted.some((it) => it === "masks" || it === "spots") &&
    whyLacking(catalog, ["developEngine"]);
  if (unreadable) throw new Error(`Masks and spots cannot go into a preset here. ${unreadable}`);
  const settings = Object.fromEntries(
    Object.entries(source).filter(([key]) =>
      wanted.includes(groupOf(key)) && (given || groups || !whyOnlyInLightroom([key]))
    ),
  );
  if (Object.keys(settings).length === 0) {
    throw new Error("There are no edits to make a preset of. Edit the photo first.");
  }
  const leftOut = given || groups ? [] : settingsWithoutControl(source as Settings);
  const draft = { name, group, settings, ...(leftOut.length > 0 && { unsupported: leftOut }) };
  const preset = savePresetDraft(context, draft, overwrite);
  const result = { changed: 1, preset, name, group, settings: nestSettings(settings), ...(dryRun && { dryRun }) };
  return withWarnings(result, presetWarnings(draft));
}

function presetFiles(path: string): string[] {
  if (!Deno.statSync(path).isDirectory) return [path];
  const files = (readdirSync(path, { recursive: true }) as string[])
    .filter((name) => /\.(xmp|lrtemplate)$/i.test(name) && !basename(name).startsWith("."));
  if (files.length === 0) throw new Error("It holds no .xmp or .lrtemplate files.");
  return files.sort().map((name) => join(path, name));
}

export function importPresets(
  { paths, group, overwrite }: Storing & { paths: string[] },
  context: Context,
): WriteResult {
  const presets: { id: string; name: string; unsupported?: string[] }[] = [];
  const failed: { path: string; reason: string }[] = [];
  const warnings: string[] = [];
  const sources = new Map<string, string>();
  const trying = (path: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      failed.push({ path, reason: reasonOf(error) });
    }
  };
  const take = (file: string): void => {
    const stat = Deno.statSync(file);
    if (!stat.isFile || stat.size > MAX_PRESET_BYTES) {
      throw new Error("It is not a preset: those are files under 20 MB.");
    }
    const { name, settings, unsupported, ...read } = readPreset(decodeText(Deno.readFileSync(file)), basename(file));
    const named = unsupported.length > 0 && { unsupported };
    const draft = { name, settings, group: group ?? read.group ?? "Imported", ...named };
    const namesake = sources.get(userPresetId(draft));
    if (namesake) {
      throw new Error(`It would replace ${namesake}, which has the same id. Import it into another group.`);
    }
    const id = savePresetDraft(context, draft, overwrite);
    sources.set(id, file);
    presets.push({ id, name, ...named });
    warnings.push(...presetWarnings({ name, unsupported }));
  };
  for (const path of paths.map(callerPath)) {
    trying(path, () => presetFiles(path).forEach((file) => trying(file, () => take(file))));
  }
  return {
    changed: presets.length,
    ...shortLists({ presets, failed }, warnings),
    ...(context.dryRun && { dryRun: true }),
  };
}
