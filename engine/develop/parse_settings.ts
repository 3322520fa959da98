import { isAdobeSetting } from "./adobe/unrendered.ts";
import { type Control, controlNamed, unknownControl } from "./controls.ts";
import { definitionOf, isControl, SETTINGS, type StructuredSetting } from "./setting_table.ts";
import { numeric } from "./setting_values.ts";
import { KEYS, type SettingsPatch, type SettingValue } from "./settings.ts";

/** Adobe's names for what is not a slider are taken only where its value has our form too. */
const ALIASES = new Map(
  SETTINGS.filter((it) => typeof it.default === "boolean" || it.id === "upright").map(({ adobe, id }) => [adobe, id]),
);
const STRUCTURED_KEYS = SETTINGS.filter((it) => !isControl(it)).map(({ id }) => id);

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

function parseSlider({ id, min, max, isSwitch }: Control, value: unknown): number {
  const given = isSwitch ? fromJsonText(value) : value;
  const number = isSwitch && typeof given === "boolean" ? Number(given) : numeric.safeParse(given).data;
  if (isSwitch && number !== 0 && number !== 1) throw new Error(`${id} must be 0 or 1, but is ${shown(value)}.`);
  if (number === undefined) {
    throw new Error(`${id} must be a number between ${min} and ${max}, but is ${shown(value)}.`);
  }
  if (number < min || number > max) throw new Error(`${id} must be between ${min} and ${max}, but is ${number}.`);
  return number + 0;
}

function parseStructured({ id: key, schema, expects }: StructuredSetting, value: unknown): SettingValue {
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
  const key = controlNamed(name)?.id ?? ALIASES.get(name) ?? name;
  const definition = definitionOf(key);
  const { given, reset } = found;
  if (definition) {
    const parse = (): SettingValue =>
      isControl(definition) ? parseSlider(definition, value) : parseStructured(definition, value);
    const parsed = value === null ? null : parse();
    if (key in given && JSON.stringify(given[key]) !== JSON.stringify(parsed)) {
      throw new Error(`${key} is given twice, as ${shown(given[key])} and ${shown(parsed)}. Give it once.`);
    }
    given[key] = parsed;
    return;
  }
  // Adobe's names from before 2012, such as Exposure, are better met with the name of today's control.
  if (isAdobeSetting(name) && !controlNamed(`${name}2012`)) {
    throw new Error(`Adobe's ${name} is not supported as a control. list_controls shows those that are.`);
  }
  const members = KEYS.filter((known) => known.startsWith(`${name}.`));
  const children = fromJsonText(value);
  if (isRecord(children) && name.length < 80 && (members.length > 0 || Object.keys(children).length > 0)) {
    for (const [child, inner] of Object.entries(children)) collect(found, `${name}.${child}`, inner);
  } else if (name.startsWith("adobe.")) {
    throw new Error(
      `${name.slice(0, 80)} cannot be set: only the sliders in list_controls can, by id or by Adobe's name alone.`,
    );
  } else if (members.length === 0) throw unknownControl(name, STRUCTURED_KEYS);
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
