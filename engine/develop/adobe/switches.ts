// Adobe keeps a slider's value while something else stops it from acting: a panel that is switched off, or an old
// process version. Such a value is dormant.
import { hasOldProcess, needsProcess2012 } from "./process.ts";
import { controlNamed, CONTROLS } from "../controls.ts";

type Values = Record<string, unknown>;

/** Each of Lightroom's panel switches, with our sections of sliders in that panel and its other settings. */
const PANELS: Record<string, { sections?: string[]; others?: RegExp }> = {
  EnableToneCurve: { sections: ["curve"], others: /^ToneCurve(?!Name)/ },
  EnableColorAdjustments: { sections: ["mixer"], others: /^PointColors$/ },
  EnableGrayscaleMix: { sections: ["bw"] },
  EnableSplitToning: { sections: ["grading"] },
  EnableDetail: { sections: ["detail"] },
  EnableLensCorrections: {
    sections: ["optics"],
    others: /^(Defringe|ChromaticAberration[RB])$/,
  },
  EnableTransform: { sections: ["geometry"], others: /^PerspectiveUpright$/ },
  EnableEffects: { sections: ["vignette", "grain"] },
  EnableCalibration: { sections: ["calibration"] },
  EnableRetouch: { others: /^(Retouch(Areas|Info)|RemoveAreas)$/ },
  EnableRedEye: { others: /^RedEyeInfo$/ },
};
const STRAIGHT_CURVE = [0, 0, 255, 255];
/** Adobe's own black and white profiles. A preset may name one without giving its settings. */
const MONOCHROME_PROFILE = /^(Adobe Monochrome|B&W )/;

/** Whether a value asks for anything. In XMP, numbers and booleans are text. */
export function isOn(value: unknown): boolean {
  if (typeof value !== "object" || value === null) {
    return Boolean(value) && Number(value) !== 0 && !/^false$/i.test(`${value}`);
  }
  const { Active = true, Amount = true } = value as Values;
  return Object.keys(value).length > 0 && isOn(Active) && isOn(Amount);
}

/** The name of the switch that governs a setting. Masks, and whatever Adobe adds, have `Enable` before their name. */
function switchFor(name: string): string {
  const section = controlNamed(name)?.section;
  const panel = Object.entries(PANELS).find(([, { sections = [], others }]) =>
    section ? sections.includes(section) : others?.test(name)
  );
  return panel?.[0] ?? `Enable${name}`;
}

/** Returns a function that tells whether a setting's switch is off. */
function switchedOffIn(values: Values): (name: string) => boolean {
  const off = Object.keys(values).filter((name) => name.startsWith("Enable") && !isOn(values[name]));
  return (name) => off.length > 0 && off.includes(switchFor(name));
}

/** The value at which a setting does nothing. */
export function neutralValue(name: string, value: unknown): number | number[] {
  if (name.startsWith("ToneCurve")) return STRAIGHT_CURVE;
  return controlNamed(name)?.default ?? (typeof value === "object" ? [] : 0);
}

const isNeutral = (name: string, value: unknown): boolean => `${value}` === `${neutralValue(name, value)}`;

/** Whether the photo's profile is a black and white one, which makes it grey whatever `ConvertToGrayscale` says. */
function hasMonochromeLook({ Look: look }: Values): boolean {
  if (!isOn(look)) return false;
  const { Name: name, Parameters: parameters } = look as { Name?: unknown; Parameters?: Values };
  return parameters ? isOn(parameters.ConvertToGrayscale) : MONOCHROME_PROFILE.test(`${name}`);
}

/** Returns a function that tells whether a setting has a value that its panel's switch keeps from acting. */
export function dormantIn(values: Values): (name: string) => boolean {
  const isSwitchedOff = switchedOffIn(values);
  return (name) => isSwitchedOff(name) && !isNeutral(name, values[name]);
}

/** The values that Adobe renders. A panel that is switched off has all its sliders at their defaults. */
export function valuesInEffect(values: Values): Values {
  const isSwitchedOff = switchedOffIn(values);
  const old = hasOldProcess(values);
  const acting = Object.entries(values).filter(([name]) => !(old && needsProcess2012(name)))
    .map(([name, value]) => [name, isSwitchedOff(name) ? neutralValue(name, value) : value]);
  const stilled = CONTROLS.filter(({ adobe }) => isSwitchedOff(adobe)).map((it) => [it.adobe, it.default]);
  return Object.fromEntries([
    ...acting,
    ...stilled,
    ...hasMonochromeLook(values) ? [["ConvertToGrayscale", true]] : [],
  ]);
}

/**
 * What else must change for `written` to act, and nothing else with it: each panel that it needs is switched on, with
 * that panel's dormant values made neutral. An empty list takes a setting away.
 */
export function switchingOn(values: Values, written: Values): Record<string, number | boolean | number[]> {
  const stopped = Object.keys(written).filter(dormantIn({ ...values, ...written }));
  const switches = new Set(stopped.map(switchFor));
  const dormant = Object.entries(values).filter(([name]) => switches.has(switchFor(name)));
  return {
    ...Object.fromEntries(dormant.map(([name, value]) => [name, neutralValue(name, value)])),
    ...Object.fromEntries([...switches].map((name) => [name, true])),
    ...(written.ConvertToGrayscale === false && hasMonochromeLook(values) && { Look: [] }),
  };
}
