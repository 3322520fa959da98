import { closest, distance } from "fastest-levenshtein";
import { clamp } from "../image/clamp.ts";
import { type Control, isControl, SETTINGS } from "./setting_table.ts";

export { BANDS, type Control, WHEELS } from "./setting_table.ts";

/** Every slider, in the order of Lightroom's panels. */
export const CONTROLS: readonly Control[] = SETTINGS.filter(isControl);

const byName = new Map(CONTROLS.flatMap((control) => [[control.id, control], [control.adobe, control]]));

/** The control with this id or Adobe name, if there is one. */
export function controlNamed(name: string): Control | undefined {
  return byName.get(name);
}

/** The error for a name that is no control, with the nearest known name when one is near. */
export function unknownControl(name: string, otherNames: readonly string[] = []): Error {
  const names = [...byName.keys(), ...otherNames];
  const typed = name.slice(0, 80);
  const nearest = closest(typed, names);
  const lower = typed.toLowerCase();
  const withoutSection = names.find((known) => known.toLowerCase().endsWith(`.${lower}`));
  const inOtherCase = names.find((known) => [lower, `${lower}2012`].includes(known.toLowerCase()));
  const misspelt = distance(typed, nearest) <= Math.max(2, typed.length / 2.5) ? nearest : undefined;
  const guess = withoutSection ?? inOtherCase ?? misspelt;
  const hint = guess ? ` Did you mean "${guess}"?` : "";
  return new Error(`Unknown control "${typed}".${hint} list_controls shows them all.`);
}

/** The control with this id or Adobe name. Throws, with a suggestion, if there is none. */
export function findControl(name: string): Control {
  const control = byName.get(name);
  if (!control) throw unknownControl(name);
  return control;
}

/** The nearest value that the slider can stand at. */
export function onSlider({ min, max, step }: Control, value: number): number {
  return clamp(Number(value.toFixed(step < 1 ? 2 : 0)), min, max);
}
