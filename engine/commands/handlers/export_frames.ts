// Which part of each photo an export keeps, when it is to have another shape.
import { withoutProgress } from "../../catalog/task.ts";
import { centredFrame, developedSize } from "../../develop/crop.ts";
import { type OutputOptions, scaleFor, shapeFor } from "../../develop/output_options.ts";
import type { Rect } from "../../develop/setting_values.ts";
import type { Context } from "../../runtime/context.ts";
import { counted } from "../../runtime/page.ts";
import { placeAll } from "./framing.ts";

/** Below this a print looks soft at arm's length. */
const LOWEST_PPI = 150;

interface Framing {
  frames: Map<number, Rect>;
  warnings: string[];
}

export async function framesFor(context: Context, photos: number[], options: OutputOptions): Promise<Framing> {
  const framing: Framing = { frames: new Map(), warnings: [] };
  if (options.aspect === undefined && !options.print) return framing;
  const soft: number[] = [];
  for (const state of await context.catalog.developStates(photos)) {
    const size = developedSize(state, state.settings);
    const shape = shapeFor(size, options) ?? size.width / size.height;
    const [width, height] = [Math.min(size.width, size.height * shape), Math.min(size.height, size.width / shape)];
    if (shapeFor(size, options)) framing.frames.set(state.id, centredFrame(size, shape));
    if (options.print && options.ppi / scaleFor({ width, height }, options) < LOWEST_PPI) soft.push(state.id);
  }
  const choices = [...framing.frames].map(([id, centred]) => ({ id, centred }));
  // The export's own progress follows, and must not seem to go back.
  const placed = await placeAll({ ...context, task: withoutProgress(context.task) }, choices);
  for (const [id, rect] of placed.frames) framing.frames.set(id, rect);
  framing.warnings.push(...placed.warnings);
  if (soft.length > 0) {
    framing.warnings.push(
      `At this size ${counted(soft.length, "photo")} will print soft, from under ${LOWEST_PPI} pixels an inch: ` +
        `${soft.slice(0, 20).join(", ")}.`,
    );
  }
  return framing;
}
