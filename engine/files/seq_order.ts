import { inCaptureOrder } from "../metadata/capture_order.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import { NAME_ORDER } from "./folder_names.ts";

/** What `{seq}` counts by: the time that the photos were taken, or their order in the call. */
export const SEQ_ORDERS = ["capture", "given"] as const;
export type SeqOrder = (typeof SEQ_ORDERS)[number];

/** Photos taken at the same moment go by name, as their camera counted them. Undated ones come last, as given. */
export function inSeqOrder<Photo extends Partial<CaptureTime> & { path: string }>(
  photos: Photo[],
  order: SeqOrder = "capture",
): Photo[] {
  if (order === "given") return photos;
  const dated = photos.filter(({ captured }) => captured).sort((a, b) => NAME_ORDER.compare(a.path, b.path));
  return [...inCaptureOrder(dated), ...photos.filter(({ captured }) => !captured)];
}
