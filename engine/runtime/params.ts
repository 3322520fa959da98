// Parameters that several commands share.
import { z } from "zod";
import { SEQ_ORDERS } from "../catalog/photo.ts";

export const photoId = z.int().min(1);
/** The most ids in one call. More photos than that travel as a set. */
export const photoIds = z.array(photoId).max(100_000);

/** What `targets: "photos"` adds. A command that does not always take photos spreads these and calls `resolvePhotos`. */
export const photoParams = {
  id: photoId.optional(),
  ids: photoIds.optional(),
  set: z.string().optional().describe('"s3", "selection" (default), "view" or "all"'),
};

export { stars } from "../catalog/filter.ts";

const MAX_TEXT = 20_000;

/** XML cannot hold other control characters or half a surrogate pair, so they would not survive a sidecar. */
export const userText = z.string()
  .refine((value) => value.length <= MAX_TEXT, `text of at most ${MAX_TEXT} characters`)
  .refine((value) => value.isWellFormed() && !/[^\P{Cc}\t\n\r]/u.test(value), "text without control characters");

export const region = z.array(z.number().min(0).max(1)).length(4)
  .refine(([x0, y0, x1, y1]) => x1 > x0 && y1 > y0, "[x0, y0, x1, y1] with x0 < x1 and y0 < y1");

export const seqOrder = z.enum(SEQ_ORDERS).optional().describe("What {seq} counts by; default capture");

export const paging = {
  offset: z.int().min(0).default(0),
  limit: z.int().min(0).max(1000).default(50),
};

/** For lists whose items each take a few lines. */
export const shortPaging = { offset: paging.offset, limit: z.int().min(0).max(100).default(25) };

/** For lists whose items can be long. */
export const fittedPaging = {
  offset: paging.offset,
  limit: z.int().min(1).max(5000).optional().describe("Default: as many as fit an answer"),
};
