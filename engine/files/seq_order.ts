import type { SeqOrder } from "../catalog/photo.ts";
import { inCaptureOrder } from "../metadata/capture_order.ts";
import type { CaptureTime } from "../metadata/capture_time.ts";
import { NAME_ORDER } from "./folder_names.ts";

/** Photos taken at the same moment go by name, as their camera counted them. Undated ones come last, as given. */
export function inSeqOrder<Photo extends Partial<CaptureTime> & { path: string }>(
  photos: Photo[],
  order: SeqOrder = "capture",
): Photo[] {
  if (order === "given") return photos;
  const dated = photos.filter(({ captured }) => captured).sort((a, b) => NAME_ORDER.compare(a.path, b.path));
  return [...inCaptureOrder(dated), ...photos.filter(({ captured }) => !captured)];
}
