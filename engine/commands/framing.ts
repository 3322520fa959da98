import type { Attention } from "../auto/framing.ts";
import type { Picture } from "../develop/picture.ts";
import type { Context } from "../runtime/context.ts";
import { counted } from "../runtime/page.ts";
import { eachOrSkip } from "./each_picture.ts";
import { visionOf } from "./index.ts";

/** What draws the eye in each photo that can be shown. `prepare` may change the picture first. */
export async function attentionIn(
  context: Context,
  photos: number[],
  prepare: (picture: Picture) => Picture = (picture) => picture,
): Promise<Map<number, Attention>> {
  if (photos.length === 0 || !context.catalog.renderer) return new Map();
  const [{ findAttention, FRAMING_SIZE }, vision] = [await import("../auto/framing.ts"), await visionOf(context.home)];
  const look = (picture: Picture): Promise<Attention> => findAttention(context.darkroom, vision, prepare(picture));
  return (await eachOrSkip(context as Context<"renderer">, photos, FRAMING_SIZE, look)).done;
}

export function lostHeadsWarnings(ids: number[]): string[] {
  if (ids.length === 0) return [];
  return [`That shape cannot hold every head in ${counted(ids.length, "photo")}: ${ids.slice(0, 20).join(", ")}.`];
}
