// What `develop.set` and `develop.adjust` do.
import type { WriteResult } from "../../catalog/write_result.ts";
import { controlNamed, findControl } from "../../develop/controls.ts";
import { parseSettings } from "../../develop/parse_settings.ts";
import { groupOf, type SettingsPatch, type SettingValue } from "../../develop/settings.ts";
import { presentValue, shiftFromPresent } from "../../develop/white_balance.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { counted } from "../../runtime/page.ts";
import { requireKnown, resolvePhotos, type Targets } from "../../runtime/targets.ts";

interface Values {
  values?: object;
  settings?: object;
}

interface SetArguments extends Targets, Values {
  each?: (Values & { id: number })[];
  control?: string;
  value?: number;
  label?: string;
}

type SetResult = WriteResult & { ok: boolean; controls?: { id: string; value: SettingValue | null }[] };

/** A step that sets more than this many is named after their groups. */
const LABELLED_VALUES = 3;

function labelFor(patch: SettingsPatch): string {
  const entries = Object.entries(patch);
  if (entries.length <= LABELLED_VALUES && entries.every(([, value]) => typeof value !== "object")) {
    return `Set ${entries.map(([key, value]) => `${key} to ${value}`).join(", ")}`;
  }
  return `Develop ${[...new Set(Object.keys(patch).map(groupOf))].join(", ")}`;
}

/** Each row's own values, over those for all. */
function patchesOf(
  rows: (Values & { id: number })[],
  shared: SettingsPatch,
): Map<number, SettingsPatch> {
  const patches = new Map<number, SettingsPatch>();
  for (const { id, values = {}, settings = {} } of rows) {
    if (patches.has(id)) throw new Error(`each names photo ${id} twice. Merge its rows.`);
    try {
      patches.set(id, { ...shared, ...parseSettings(settings, values) });
    } catch (cause) {
      throw new Error(`Photo ${id}: ${(cause as Error).message}`, { cause });
    }
    if (Object.keys(patches.get(id)!).length === 0) throw new Error(`Photo ${id}: give values or settings.`);
  }
  return patches;
}

export async function setSettings(
  { id, ids: listed, set, each, values = {}, settings = {}, control, value, label }: SetArguments,
  { catalog, develop, dryRun }: WriteContext,
): Promise<SetResult> {
  if ((control === undefined) !== (value === undefined)) throw new Error("control and value go together.");
  const single = control === undefined ? {} : { [control]: value };
  const patch = parseSettings(settings, values, single);
  if (each) {
    if ((id ?? listed ?? set) !== undefined) throw new Error("each names its own photos: leave out id, ids and set.");
    const patches = patchesOf(each, patch);
    const photos = await requireKnown(catalog, [...patches.keys()]);
    const result = await develop(
      label ?? `Develop ${counted(photos.length, "photo")}`,
      photos,
      ({ id }) => patches.get(id)!,
    );
    return { ok: !result.skipped, ...result };
  }
  const photos = await resolvePhotos(catalog, { id, ids: listed, set });
  if (Object.keys(patch).length === 0) throw new Error("Give values, settings, or control with value.");
  const result = await develop(label ?? labelFor(patch), photos, patch);

  const [state] = await catalog.developStates([photos[0]]);
  const ids = new Set(Object.keys(patch).filter(controlNamed));
  // On a raw, a shift is stored as Kelvin.
  if (state.raw && ids.delete("wb.warmth")) ids.add("wb.temp");
  if (state.raw && ids.delete("wb.tintShift")) ids.add("wb.tint");
  const controls = [...ids].map((id) => ({ id, value: (dryRun ? patch[id] : null) ?? presentValue(state, id) }));
  return { ok: !result.skipped, ...result, controls: controls.filter(({ value }) => value !== null) };
}

export function adjustSliders(
  { photos, deltas }: { photos: number[]; deltas: Record<string, number> },
  { develop }: WriteContext,
): Promise<WriteResult> {
  const moves = Object.entries(deltas).map(([name, delta]) => ({ ...findControl(name), delta }));
  if (moves.length === 0) throw new Error('deltas is empty. Give at least one, such as {"light.exposure": 0.3}.');
  const repeated = moves.find(({ id }, index) => moves.findIndex((move) => move.id === id) < index);
  if (repeated) throw new Error(`${repeated.id} is given twice, by its id and as ${repeated.adobe}. Give it once.`);
  return develop(`Adjust ${moves.map(({ id }) => id).join(", ")}`, photos, (state) => {
    const patch: SettingsPatch = {};
    for (const { id, min, max, delta } of moves) {
      const present = presentValue(state, id) as number | null;
      if (present === null) {
        return { id: state.id, reason: `This photo has no ${id}. Move wb.warmth or wb.tintShift.` };
      }
      const value = patch[id] = Number((present + delta).toFixed(4));
      if (value < min || value > max) {
        return { id: state.id, reason: `${id} must be between ${min} and ${max}, but would be ${value}.` };
      }
    }
    return shiftFromPresent(patch, state);
  });
}
