// What `photo.stack` does.
import type { Catalog } from "../../catalog/catalog.ts";
import type { Assignment } from "../../catalog/cell.ts";
import { requireWritable } from "../../catalog/editor.ts";
import { onePerShot, shotsOf, stackTops } from "../../catalog/grouping.ts";
import type { PhotoDetails } from "../../catalog/photo.ts";
import type { WriteResult } from "../../catalog/write_result.ts";
import { inSeqOrder } from "../../files/seq_order.ts";
import { hasTimeOfDay, localMs } from "../../metadata/capture_time.ts";
import type { WriteContext } from "../../runtime/context.ts";
import { shortLists } from "../../runtime/short_lists.ts";

const MAX_PICTURES = 2000;

/** Each camera's runs of frames with at most so many seconds from the end of one exposure to the next. */
function runsOf(photos: PhotoDetails[], seconds: number): number[][] {
  const timed = photos.filter(({ captured, fileType }) => captured && hasTimeOfDay(captured) && fileType !== "video");
  const startOf = ({ captured, subSecond }: PhotoDetails): number => localMs(captured!, subSecond) / 1000;
  const runs: number[][] = [];
  for (const frames of Map.groupBy(timed, ({ camera }) => camera).values()) {
    let end = -Infinity;
    for (const frame of inSeqOrder(frames)) {
      if (startOf(frame) - end > seconds) runs.push([]);
      runs.at(-1)!.push(frame.id);
      end = startOf(frame) + (frame.shutterSpeed ?? 0);
    }
  }
  return runs.filter((run) => run.length > 1);
}

/** A stack goes by its top photo. So when that leaves, those who stay behind need another. */
async function withNewTops(catalog: Catalog, wanted: Map<number, number | null>): Promise<Map<number, number | null>> {
  const moving = [...wanted.keys()];
  const leavingTops = new Set((await stackTops(catalog, moving)).filter((top, index) => top === moving[index]));
  // Making one photo the top of more photos adds those to its stack.
  for (const top of leavingTops) if (wanted.get(top!) === top) leavingTops.delete(top);
  if (leavingTops.size === 0) return wanted;
  const others = (await catalog.find({}, { key: "captureDate", ascending: true })).filter((id) => !wanted.has(id));
  const tops = await stackTops(catalog, others);
  const all = new Map(wanted);
  for (const [top, staying] of Map.groupBy(others, (_, index) => tops[index])) {
    if (!leavingTops.has(top)) continue;
    const pictures = await onePerShot(catalog, staying);
    for (const photo of staying) all.set(photo, pictures.length > 1 ? pictures[0] : null);
  }
  return all;
}

interface StackArguments {
  photos: number[];
  top?: number;
  withinSeconds?: number;
  unstack?: boolean;
}

export async function stackPhotos(
  { photos, top, withinSeconds, unstack }: StackArguments,
  { catalog, write }: WriteContext,
): Promise<WriteResult & { stacks?: { top: number; size: number }[] }> {
  requireWritable(catalog.writer, "stack");
  if (unstack && (top ?? withinSeconds) !== undefined) {
    throw new Error("unstack takes neither top nor withinSeconds.");
  }
  if (top && !photos.includes(top)) throw new Error(`top is ${top}, which is not among the photos.`);

  const frames = await catalog.details(await onePerShot(catalog, photos));
  const groups = withinSeconds === undefined ? [inSeqOrder(frames).map(({ id }) => id)] : runsOf(frames, withinSeconds);
  if (!unstack && groups[0]?.length === 1) throw new Error("A stack needs at least two pictures.");
  if (!unstack && groups.some(({ length }) => length > MAX_PICTURES)) {
    throw new Error(`A stack may hold ${MAX_PICTURES} pictures. Use a collection for more.`);
  }
  const wanted = new Map<number, number | null>();
  const stacks: { top: number; size: number }[] = [];
  for (const group of groups) {
    const shots = await shotsOf(catalog, group);
    const [first] = shots.find((shot) => shot.includes(top!)) ?? shots[0];
    for (const photo of shots.flat()) wanted.set(photo, unstack ? null : first);
    stacks.push({ top: first, size: shots.flat().length });
  }
  const result = await write(unstack ? "Unstack" : "Stack", async () => ({
    assignments: [...await withNewTops(catalog, wanted)]
      .map(([photo, value]): Assignment => ({ cell: { kind: "stack", photo }, value })),
  }));
  return { ...result, ...(!unstack && shortLists({ stacks })) };
}
