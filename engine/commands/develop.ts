import { z } from "zod";
import { CONTROLS } from "../develop/controls.ts";
import type { Mask } from "../develop/masks.ts";
import { defaultValue, groupOf, GROUPS, nestSettings } from "../develop/settings.ts";
import { presentValue } from "../develop/white_balance.ts";
import { command } from "../runtime/command.ts";
import { photoId, photoParams } from "../runtime/params.ts";
import { resolvePhoto } from "../runtime/targets.ts";

/** Shown even at their defaults, because nearly every edit starts with them. */
const BASIC_SECTIONS = ["light", "color", "effects"];
const SECTIONS = [...new Set(CONTROLS.map(({ section }) => section))];

/** Settings by group. Only those that callers read by name are spelt out. */
interface NestedSettings extends Record<string, unknown> {
  crop?: { angle?: number };
  bw?: { enabled?: boolean };
  masks?: Mask[];
}

const groups = z.array(z.enum(GROUPS)).min(1);

const get = command({
  id: "develop.get",
  title: "Get develop settings",
  description: "A photo's develop settings: the basic sliders, and everything else that is not at its default.",
  effect: "read",
  targets: "photo",
  params: {},
  async run({ photo }, { catalog }) {
    const [state] = await catalog.developStates([photo]);
    const basics = CONTROLS.filter(({ section }) => BASIC_SECTIONS.includes(section)).map(({ id }) => id);
    const keys = [...basics, ...Object.keys(state.settings).filter((key) => GROUPS.includes(groupOf(key)))];
    const values = Object.fromEntries(keys.map((key) => [key, presentValue(state, key)]));
    const settings: NestedSettings = nestSettings(values);
    return { id: photo, raw: state.raw, asShot: state.asShot, settings };
  },
});

const sliderValues = z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]));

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
  run: async (args, context) => (await import("./handlers/set_sliders.ts")).setSettings(args, context),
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
  run: async (args, context) => (await import("./handlers/set_sliders.ts")).adjustSliders(args, context),
});

const reset = command({
  id: "develop.reset",
  title: "Reset develop settings",
  description: 'Put photos back to unedited, wholly or in the given groups: groups ["crop"] removes only the crop.',
  effect: "write",
  menu: "Develop",
  targets: "photos",
  params: { groups: groups.optional() },
  run: async (args, context) => (await import("./handlers/replace_settings.ts")).resetSettings(args, context),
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
  run: async (args, context) => (await import("./handlers/replace_settings.ts")).copySettings(args, context),
});

const controls = command({
  id: "develop.controls",
  title: "List develop controls",
  description: "Every slider's id, effect, range and default, and its value on the given or active photo.",
  effect: "read",
  params: { section: z.enum(SECTIONS).optional(), id: photoId.optional() },
  async run({ section, id }, { catalog }) {
    const photo = id === undefined ? (await catalog.filmstrip?.state())?.active : await resolvePhoto(catalog, id);
    const state = photo === undefined ? undefined : (await catalog.developStates([photo]))[0];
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
