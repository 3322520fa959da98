// What `develop.reset` and `develop.copy` do: they replace whole groups of settings.
import { sameValue } from "../../catalog/editor.ts";
import type { Writer } from "../../catalog/parts.ts";
import type { DevelopState } from "../../catalog/photo.ts";
import { withWarnings, type WriteResult } from "../../catalog/write_result.ts";
import { KEPT, settingsWithoutControl } from "../../develop/adobe/kept.ts";
import { inWords } from "../../develop/adobe/unrendered.ts";
import { SETTINGS } from "../../develop/setting_table.ts";
import { groupOf, GROUPS, PER_PHOTO_GROUPS, type Settings, type SettingsPatch } from "../../develop/settings.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { resolvePhoto } from "../../runtime/targets.ts";
import { findPendingMasks } from "./content_masks.ts";

/** The keys of the given groups. What a host keeps only for undo belongs to no group. */
function keysIn(wanted: readonly string[], ...settings: Settings[]): string[] {
  return [...new Set(settings.flatMap(Object.keys))].filter((key) => wanted.includes(groupOf(key)));
}

/** The patch that makes these groups of `to` equal to those of `from`. */
function patchToMatch(wanted: readonly string[], from: Settings, to: Settings): SettingsPatch {
  return Object.fromEntries(keysIn(wanted, from, to).map((key) => [key, from[key] ?? null]));
}

/** Adobe's names for what changes a photo in Lightroom and is none of our settings. */
function uncontrolledSettings(settings: Settings): string[] {
  const covered = SETTINGS.flatMap(({ lightroomOnly = [] }) => lightroomOnly);
  return settingsWithoutControl(settings).filter((name) => !covered.includes(name));
}

function noControlWarnings(names: Set<string>, outcome: string): string[] {
  if (names.size === 0) return [];
  return [`These settings of Lightroom's have no control in Lighthand, and ${outcome}: ${inWords([...names])}.`];
}

/** The groups whose defaults in Lightroom differ from one camera to the next. */
const CAMERA_GROUPS = ["detail", "optics", "cameraProfile"];
const UNKNOWN_DEFAULTS = `Lightroom does not tell an edited raw's defaults for ${CAMERA_GROUPS.join(", ")}, so ` +
  "those were left as they are. Set them yourself, or have the user press Reset.";

/** The host's own reset is slow, so it is used only where ours would fall short, and undo could take it back. */
function suitsHostReset(writer: Writer, states: DevelopState[]): boolean {
  const needsIt = ({ baseline, settings }: DevelopState): boolean =>
    baseline === "unknown" || uncontrolledSettings(settings).length > 0;
  const canBeUndone = ({ id: photo, settings, locked }: DevelopState): boolean =>
    !locked && Object.entries(settings)
      .every(([key, before]) => !writer.irreversible({ cell: { kind: "develop", photo, key }, before, after: null }));
  return states.some(needsIt) && states.every(canBeUndone);
}

export async function resetSettings(
  { photos, groups }: { photos: number[]; groups?: string[] },
  { catalog, develop, observe, task }: WriteContext,
): Promise<WriteResult> {
  const label = groups ? `Reset ${groups.join(", ")}` : "Reset develop settings";
  const { hostDevelop } = catalog;
  if (!groups && hostDevelop && suitsHostReset(catalog.writer, await catalog.developStates(photos))) {
    return await observe(label, photos, () => hostDevelop.reset(photos, task));
  }
  const left = new Set<string>();
  let unknownDefaults = false;
  const result = await develop(label, photos, ({ settings, baseline = {} }) => {
    if (!groups) uncontrolledSettings(settings).forEach((name) => left.add(name));
    const wanted = groups ?? GROUPS;
    if (baseline !== "unknown") return patchToMatch(wanted, baseline, settings);
    unknownDefaults ||= wanted.some((group) => CAMERA_GROUPS.includes(group));
    return patchToMatch(wanted.filter((group) => !CAMERA_GROUPS.includes(group)), {}, settings);
  });
  const warnings = noControlWarnings(left, "were not reset");
  return withWarnings(result, unknownDefaults ? [...warnings, UNKNOWN_DEFAULTS] : warnings);
}

export async function copySettings(
  { photos, from, groups }: { photos: number[]; from: number; groups?: string[] },
  context: WriteContext,
): Promise<WriteResult> {
  const { catalog, develop } = context;
  const [source] = await catalog.developStates([await resolvePhoto(catalog, from)]);
  if (source.locked) throw new Error(`Photo ${from} has no settings to copy. ${source.locked}`);
  const wanted = groups ?? GROUPS.filter((group) => !PER_PHOTO_GROUPS.includes(group));
  const left = new Set<string>();
  const result = await develop(`Copy settings from photo ${from}`, photos, ({ settings, raw }) => {
    const names = groups ? [] : [source.settings, settings].flatMap(uncontrolledSettings);
    const differs = (name: string): boolean => !sameValue(source.settings[KEPT + name], settings[KEPT + name]);
    names.filter(differs).forEach((name) => left.add(name));
    // Raws and other photos have different profiles to choose from.
    const fitting = wanted.filter((group) => group !== "cameraProfile" || raw === source.raw);
    return patchToMatch(fitting, source.settings, settings);
  });
  const unfound = wanted.includes("masks") ? await findPendingMasks(context, photos) : [];
  return withWarnings(result, [...noControlWarnings(left, "were not copied"), ...unfound]);
}
