// Which part of each photo an export keeps, when it is to have another shape.
import type { Catalog } from "../catalog/catalog.ts";
import { centredFrame, developedSize } from "../develop/crop.ts";
import { type OutputOptions, scaleFor, shapeFor } from "../develop/output_options.ts";
import type { Rect } from "../develop/setting_values.ts";
import { counted } from "../runtime/page.ts";

/** Below this a print looks soft at arm's length. */
const LOWEST_PPI = 150;

export interface Framing {
  frames: Map<number, Rect>;
  warnings: string[];
}

export async function framesFor(catalog: Catalog, photos: number[], options: OutputOptions): Promise<Framing> {
  const framing: Framing = { frames: new Map(), warnings: [] };
  if (options.aspect === undefined && !options.print) return framing;
  const soft: number[] = [];
  for (const state of await catalog.developStates(photos)) {
    const size = developedSize(state, state.settings);
    const shape = shapeFor(size, options) ?? size.width / size.height;
    const [width, height] = [Math.min(size.width, size.height * shape), Math.min(size.height, size.width / shape)];
    if (shapeFor(size, options)) framing.frames.set(state.id, centredFrame(size, shape));
    if (options.print && options.ppi / scaleFor({ width, height }, options) < LOWEST_PPI) soft.push(state.id);
  }
  if (soft.length > 0) {
    framing.warnings.push(
      `At this size ${counted(soft.length, "photo")} will print soft, from under ${LOWEST_PPI} pixels an inch: ` +
        `${soft.slice(0, 20).join(", ")}.`,
    );
  }
  return framing;
}
