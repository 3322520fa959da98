// Adobe replaced its tone sliders in 2012. A photo's process version says which of the two sets is in effect.

/** The first process version with today's sliders. Its beta was 6.6, and its release 6.7. */
const PROCESS_2012 = 6.6;

const LINEAR = "0,0,255,255";
const MEDIUM_CONTRAST = "0,0,32,22,64,56,128,128,192,196,255,255";
/** The tone settings from before 2012, with their defaults for a raw and for any other photo. */
const OLD_TONE: Record<string, [raw: number | string, other: number | string]> = {
  Exposure: [0, 0],
  FillLight: [0, 0],
  HighlightRecovery: [0, 0],
  Brightness: [50, 0],
  Contrast: [25, 0],
  Shadows: [5, 0],
  Clarity: [0, 0],
  ToneCurve: [MEDIUM_CONTRAST, LINEAR],
  ToneCurveRed: [LINEAR, LINEAR],
  ToneCurveGreen: [LINEAR, LINEAR],
  ToneCurveBlue: [LINEAR, LINEAR],
};

/** Whether a setting acts only in the processes before 2012. */
export const isOldTone = (name: string): boolean => Object.hasOwn(OLD_TONE, name);

/** Whether a setting acts only in the processes since 2012. */
export const needsProcess2012 = (name: string): boolean => /2012|^(Texture|Dehaze)$/.test(name);

/** Whether the settings are in a process from before 2012. The earliest programs state no version. */
export function hasOldProcess(values: Record<string, unknown>): boolean {
  const version = parseFloat(`${values.ProcessVersion}`);
  if (version > 0) return version < PROCESS_2012;
  const names = Object.keys(values);
  return names.some(isOldTone) && !names.some(needsProcess2012);
}

/** The old tone settings that change the picture. Where `raw` is not known, as in a preset, either default counts. */
export function oldToneInEffect(values: Record<string, unknown>, raw?: boolean): string[] {
  if (!hasOldProcess(values)) return [];
  return Object.entries(OLD_TONE).filter(([name, [forRaw, forOther]]) => {
    const defaults = raw === undefined ? [forRaw, forOther] : [raw ? forRaw : forOther];
    const value = Array.isArray(values[name]) ? values[name].join() : Number(values[name]);
    return name in values && !defaults.includes(value);
  }).map(([name]) => name);
}
