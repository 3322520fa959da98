import type { Size } from "../image/orientation.ts";

export function parseAspect(aspect: number | string, { width, height }: Size): number {
  if (aspect === "original") return width / height;
  if (aspect === "square") return 1;
  const [across, down = 1, extra] = String(aspect).split(/[:x×/]/i).map(Number);
  const ratio = across / down;
  if (extra !== undefined || across <= 0 || !(ratio >= 0.02 && ratio <= 50)) {
    throw new Error(`aspect must be width to height, such as "3:2", 1.5 or "original", but is "${aspect}".`);
  }
  return ratio;
}
