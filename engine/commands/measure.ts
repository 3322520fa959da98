import { z } from "zod";
import { command, ImageResult } from "../runtime/command.ts";
import { photoPage } from "../runtime/page.ts";
import { paging } from "../runtime/params.ts";

const MEASURED_PHOTOS = 48;

const measure = command({
  id: "photo.measure",
  title: "Measure photos",
  description:
    "Numbers where eyes are unreliable, with current edits: luminance percentiles (0-255), clipped shares, " +
    "colour cast (+warmth is yellow, +tint magenta, in wb.warmth and wb.tintShift units), saturation, sharpness " +
    `(0-1; compare like photos) and tilt (degrees clockwise). ${MEASURED_PHOTOS} photos a call.`,
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: {
    offset: paging.offset,
    histogram: z.boolean().optional().describe("Add a picture of the histograms"),
  },
  async run({ photos, offset, histogram }, context) {
    const { measurePhotos } = await import("./handlers/measure.ts");
    const { items: ids, nextOffset } = photoPage(photos, offset, MEASURED_PHOTOS);
    const { answer, drawHistograms } = await measurePhotos(context, ids);
    const page = { ...answer, ...(nextOffset && { total: photos.length, nextOffset }) };
    if (!histogram || answer.photos.length === 0) return page;
    const { bytes, mimeType } = await drawHistograms();
    return new ImageResult(bytes, mimeType, page);
  },
});

export const commands = [measure];
