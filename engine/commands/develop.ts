import { z } from "zod";
import type { Catalog } from "../catalog/catalog.ts";
import { sameValue } from "../catalog/editor.ts";
import type { Writer } from "../catalog/parts.ts";
import type { DevelopState } from "../catalog/photo.ts";
import { withWarnings } from "../catalog/write_result.ts";
import { KEPT, settingsWithoutControl } from "../develop/adobe/kept.ts";
import { inWords } from "../develop/adobe/unrendered.ts";
import { controlNamed, CONTROLS, findControl } from "../develop/controls.ts";
import type { Mask } from "../develop/masks.ts";
import { parseSettings } from "../develop/parse_settings.ts";
import { SETTINGS } from "../develop/setting_table.ts";
import {
  defaultValue,
  groupOf,
  GROUPS,
  nestSettings,
  PER_PHOTO_GROUPS,
  type Settings,
  type SettingsPatch,
} from "../develop/settings.ts";
import { presentValue, shiftFromPresent } from "../develop/white_balance.ts";
import { command } from "../runtime/command.ts";
import { findPendingMasks } from "./content_masks.ts";
import { counted } from "../runtime/page.ts";
import { photoId, photoParams } from "../runtime/params.ts";
import { requireKnown, resolvePhoto, resolvePhotos } from "../runtime/targets.ts";

/** Shown even at their defaults, because nearly every edit starts with them. */
const BASIC_SECTIONS = ["light", "color", "effects"];
/** A step that sets more than this many is named after their groups. */
const LABELLED_VALUES = 3;
const SECTIONS = [...new Set(CONTROLS.map(({ section }) => section))];

/** Settings by group. Only those that callers read by name are spelt out. */
interface NestedSettings extends Record<string, unknown> {
  crop?: { angle?: number };
  bw?: { enabled?: boolean };
  masks?: Mask[];
}

const groups = z.array(z.enum(GROUPS)).min(1);

async function stateOf(catalog: Catalog, photo: number): Promise<DevelopState> {
  return (await catalog.developStates([photo]))[0];
}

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

function labelFor(patch: SettingsPatch): string {
  const entries = Object.entries(patch);
  if (entries.length <= LABELLED_VALUES && entries.every(([, value]) => typeof value !== "object")) {
    return `Set ${entries.map(([key, value]) => `${key} to ${value}`).join(", ")}`;
  }
  return `Develop ${[...new Set(Object.keys(patch).map(groupOf))].join(", ")}`;
}

const get = command({
  id: "develop.get",
  title: "Get develop settings",
  description: "A photo's develop settings: the basic sliders, and everything else that is not at its default.",
  effect: "read",
  targets: "photo",
  params: {},
  async run({ photo }, { catalog }) {
    const state = await stateOf(catalog, photo);
    const basics = CONTROLS.filter(({ section }) => BASIC_SECTIONS.includes(section)).map(({ id }) => id);
    const keys = [...basics, ...keysIn(GROUPS, state.settings)];
    const values = Object.fromEntries(keys.map((key) => [key, presentValue(state, key)]));
    const settings: NestedSettings = nestSettings(values);
    return { id: photo, raw: state.raw, asShot: state.asShot, settings };
  },
});

const sliderValues = z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]));

/** Each row's own values, over those for all. */
function patchesOf(
  rows: { id: number; values?: object; settings?: object }[],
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

const set = command({
  id: "develop.set",
  title: "Set develop settings",
  description: 'Set sliders to absolute values, by id or Adobe name: {"light.exposure": 0.5, "light.shadows": 30}. ' +
    "Others stay as they are; each gives photos their own. list_controls has the ids and ranges. White balance: wb.warmth and wb.tintShift suit " +
    'any photo, wb.temp (Kelvin) raws only. Black and white: {"bw.enabled": true}. ' +
    "Look at the result afterwards.",
  effect: "write",
  params: {
    ...photoParams,
    values: sliderValues.optional(),
    settings: z.record(z.string(), z.unknown()).optional().describe(
      "Nested, merged deeply; null resets. Also takes point curves: {curve: {master: [[0,0],[255,255]]}}",
    ),
    each: z.array(
      z.strictObject({
        id: photoId,
        values: sliderValues.optional(),
        settings: z.record(z.string(), z.unknown()).optional(),
      }),
    )
      .min(1).max(10_000).optional().describe("Different values per photo, as one step"),
    control: z.string().optional(),
    value: z.number().optional(),
    label: z.string().min(1).max(200).optional().describe("The step's name in the history"),
  },
  async run(
    { id, ids: listed, set, each, values = {}, settings = {}, control, value, label },
    { catalog, develop, dryRun },
  ) {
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

    const state = await stateOf(catalog, photos[0]);
    const ids = new Set(Object.keys(patch).filter(controlNamed));
    // On a raw, a shift is stored as Kelvin.
    if (state.raw && ids.delete("wb.warmth")) ids.add("wb.temp");
    if (state.raw && ids.delete("wb.tintShift")) ids.add("wb.tint");
    const controls = [...ids].map((id) => ({ id, value: (dryRun ? patch[id] : null) ?? presentValue(state, id) }));
    return { ok: !result.skipped, ...result, controls: controls.filter(({ value }) => value !== null) };
  },
});

const adjust = command({
  id: "develop.adjust",
  title: "Adjust sliders",
  description: 'Move sliders from wherever each photo has them: deltas {"light.exposure": 0.3} brightens all by ' +
    "0.3 EV. A photo that would leave a slider's range is skipped.",
  effect: "write",
  accumulates: true,
  targets: "photos",
  params: { deltas: z.record(z.string(), z.number()) },
  run({ photos, deltas }, { develop }) {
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
  },
});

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

const reset = command({
  id: "develop.reset",
  title: "Reset develop settings",
  description: 'Put photos back to unedited, wholly or in the given groups: groups ["crop"] removes only the crop.',
  effect: "write",
  menu: "Develop",
  targets: "photos",
  params: { groups: groups.optional() },
  async run({ photos, groups }, { catalog, develop, observe, task }) {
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
  },
});

const copy = command({
  id: "develop.copy",
  title: "Copy develop settings",
  description: "Give photos the same settings as another. Leaves out crop, geometry, masks and spots unless groups " +
    "names them. For photos in different light, follow it with develop.match.",
  effect: "write",
  online: true,
  menu: "Develop",
  targets: "photos",
  params: { from: photoId, groups: groups.optional() },
  async run({ photos, from, groups }, context) {
    const { catalog, develop } = context;
    const source = await stateOf(catalog, await resolvePhoto(catalog, from));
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
  },
});

const controls = command({
  id: "develop.controls",
  title: "List develop controls",
  description: "Every slider's id, effect, range and default, and its value on the given or active photo.",
  effect: "read",
  params: { section: z.enum(SECTIONS).optional(), id: photoId.optional() },
  async run({ section, id }, { catalog }) {
    const photo = id === undefined ? (await catalog.filmstrip?.state())?.active : await resolvePhoto(catalog, id);
    const state = photo === undefined ? undefined : await stateOf(catalog, photo);
    return {
      id: photo,
      controls: CONTROLS.filter((control) => !section || control.section === section).map((control) => ({
        id: control.id,
        effect: control.effect,
        min: control.min,
        max: control.max,
        step: control.step === 1 ? undefined : control.step,
        default: defaultValue(control.id, state?.defaults) as number ?? undefined,
        value: (state && presentValue(state, control.id) as number | null) ?? undefined,
      })),
    };
  },
});

export const commands = [get, set, adjust, reset, copy, controls];
