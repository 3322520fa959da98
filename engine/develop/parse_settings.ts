import { z } from "zod";
import { type Control, controlNamed, unknownControl } from "./controls.ts";
import { maskSchema, MAX_MASKS, MAX_SPOTS, spotSchema } from "./masks.ts";
import { KEYS, MIN_CROP_SHARE, type OTHER_DEFAULTS, PROFILES, WB_MODES } from "./settings.ts";
import type { SettingsPatch, SettingValue } from "./settings.ts";

const numeric = z.preprocess(
  (value) => (typeof value === "string" && value.trim() ? Number(value) : value),
  z.number(),
);
const rising = (points: number[][]): boolean => points.every((point, i) => i === 0 || point[0] > points[i - 1][0]);
const distinctIds = (items: { id: number }[]): boolean => new Set(items.map(({ id }) => id)).size === items.length;

/** A key that is not a slider. Without `expects`, an error quotes the schema's own complaint. */
interface Field {
  schema: z.ZodType;
  expects?: string;
}

const curve: Field = {
  schema: z.array(z.array(numeric.pipe(z.number().min(0).max(255))).length(2)).min(2).max(256).refine(rising),
  expects: "two or more [x, y] points from 0 to 255, with x rising",
};

const FIELDS = new Map<string, Field>(Object.entries(
  {
    "crop.rect": {
      schema: z.array(numeric.pipe(z.number().min(0).max(1))).length(4)
        .refine(([x0, y0, x1, y1]) => Math.min(x1 - x0, y1 - y0) >= MIN_CROP_SHARE - 1e-9),
      expects: `[x0, y0, x1, y1] from 0 to 1, at least ${MIN_CROP_SHARE} wide and high`,
    },
    "rotation": { schema: numeric.pipe(z.literal([0, 90, 180, 270])), expects: "0, 90, 180 or 270" },
    "mirrored": { schema: z.boolean(), expects: "true or false" },
    "wb.mode": { schema: z.enum(WB_MODES), expects: `one of ${WB_MODES.join(", ")}` },
    "bw.enabled": { schema: z.boolean(), expects: "true or false" },
    "curve.master": curve,
    "curve.red": curve,
    "curve.green": curve,
    "curve.blue": curve,
    "profile": { schema: z.enum(PROFILES), expects: `one of ${PROFILES.join(", ")}` },
    "masks": { schema: z.array(maskSchema).max(MAX_MASKS).refine(distinctIds, "ids must differ") },
    "spots": { schema: z.array(spotSchema).max(MAX_SPOTS).refine(distinctIds, "ids must differ") },
  } satisfies Record<keyof typeof OTHER_DEFAULTS, Field>,
));

const ALIASES = new Map([["ConvertToGrayscale", "bw.enabled"]]);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const shown = (value: unknown): string =>
  (typeof value === "number" ? String(value) : JSON.stringify(value) ?? "missing").slice(0, 120);

function fromJsonText(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function parseSlider({ id, min, max }: Control, value: unknown): number {
  const number = numeric.safeParse(value).data;
  if (number === undefined) {
    throw new Error(`${id} must be a number between ${min} and ${max}, but is ${shown(value)}.`);
  }
  if (number < min || number > max) throw new Error(`${id} must be between ${min} and ${max}, but is ${number}.`);
  return number + 0;
}

function parseField(key: string, { schema, expects }: Field, value: unknown): SettingValue {
  const { data, error } = schema.safeParse(fromJsonText(value));
  if (!error) return data as SettingValue;
  if (expects) throw new Error(`${key} must be ${expects}, but is ${shown(value)}.`);
  throw new Error(`${[key, ...error.issues[0].path].join(".")}: ${error.issues[0].message}.`);
}

/** What has been read so far. A group that is reset yields to a member that is given. */
interface Collected {
  given: SettingsPatch;
  reset: SettingsPatch;
}

function collect(found: Collected, name: string, value: unknown): void {
  if (value === undefined) return;
  const control = controlNamed(name);
  const key = control?.id ?? ALIASES.get(name) ?? name;
  const field = FIELDS.get(key);
  const { given, reset } = found;
  if (control || field) {
    const parsed = value === null ? null : control ? parseSlider(control, value) : parseField(key, field!, value);
    if (key in given && JSON.stringify(given[key]) !== JSON.stringify(parsed)) {
      throw new Error(`${key} is given twice, as ${shown(given[key])} and ${shown(parsed)}. Give it once.`);
    }
    given[key] = parsed;
    return;
  }
  const members = KEYS.filter((known) => known.startsWith(`${name}.`));
  const children = fromJsonText(value);
  if (isRecord(children) && name.length < 80 && (members.length > 0 || Object.keys(children).length > 0)) {
    for (const [child, inner] of Object.entries(children)) collect(found, `${name}.${child}`, inner);
  } else if (name.startsWith("adobe.")) {
    throw new Error(
      `${name.slice(0, 80)} cannot be set: only the sliders in list_controls can, by id or by Adobe's name alone.`,
    );
  } else if (members.length === 0) throw unknownControl(name, [...FIELDS.keys()]);
  else if (value === null) members.forEach((member) => reset[member] = null);
  else throw new Error(`"${name}" is a group of controls. Name one of them, such as "${members[0]}".`);
}

/**
 * Reads settings as people write them: nested or flat, by id or Adobe name. Refuses what is wrong, and a key that the
 * inputs give different values. Never clamps.
 */
export function parseSettings(...inputs: unknown[]): SettingsPatch {
  const found: Collected = { given: {}, reset: {} };
  for (const input of inputs) {
    const values = fromJsonText(input);
    if (!isRecord(values)) {
      throw new Error(`Settings must be an object such as {"light": {"exposure": 0.7}}, but are ${shown(input)}.`);
    }
    for (const [name, value] of Object.entries(values)) collect(found, name, value);
  }
  return { ...found.reset, ...found.given };
}
