// In Lightroom, a photo's settings also hold Adobe's values that no control of ours shows, so that undo can bring
// them back. Their keys are Adobe's names after a prefix.
import { definitionOf } from "../setting_table.ts";
import { groupOf, type Settings, type SettingsPatch } from "../settings.ts";
import { fromAdobe, isRendered, toAdobe } from "./convert.ts";
import { ANY_PHOTO } from "./crop.ts";
import { readLocalEdits } from "./local/local_edits.ts";
import { switchingOn } from "./switches.ts";

export const KEPT = "adobe.";

function keptValues(settings: Settings): Record<string, unknown> {
  const kept = Object.entries(settings).filter(([key]) => key.startsWith(KEPT));
  return Object.fromEntries(kept.map(([key, value]) => [key.slice(KEPT.length), value]));
}

function withoutCrop(patch: SettingsPatch): SettingsPatch {
  return Object.fromEntries(Object.entries(patch).filter(([key]) => groupOf(key) !== "crop"));
}

/** The patch, with what it takes for its sliders to act in a panel that is switched off. */
export function withSwitchesOn(patch: SettingsPatch, settings: Settings): SettingsPatch {
  const kept = keptValues(settings);
  if (Object.keys(kept).length === 0) return patch;
  const more = Object.entries(switchingOn(kept, toAdobe(withoutCrop(patch), ANY_PHOTO)))
    .map(([name, value]) => [KEPT + name, isRendered(name) || Array.isArray(value) ? null : value]);
  return { ...patch, ...Object.fromEntries(more) };
}

/** Adobe's names for what changes this photo in Lightroom and has no control. Masks and spots are groups of their own. */
export function settingsWithoutControl(settings: Settings): string[] {
  const values = { ...toAdobe(withoutCrop(settings), ANY_PHOTO), ...keptValues(settings) };
  const unreadEdits = readLocalEdits(values, ANY_PHOTO).unsupported;
  const isDefaultProfile = (values.Look as { Name?: string } | undefined)?.Name === "Adobe Color";
  return fromAdobe(values, ANY_PHOTO).unsupported
    .filter((name) =>
      !isRendered(name) && !isLocalEdit(KEPT + name) && !unreadEdits.includes(name) &&
      !(name === "Look" && isDefaultProfile)
    );
}

/** Undocumented, and a bad one has made a catalog crash at every start. None is written under these keys. */
const LOCAL_EDITS = /^adobe\.((?!Enable).*Corrections|Retouch.*|RemoveAreas|RedEyeInfo|FilterList|.*MapInfo)$/;

export function isLocalEdit(key: string): boolean {
  return LOCAL_EDITS.test(key) || definitionOf(key)?.perPhoto === "retouching";
}
