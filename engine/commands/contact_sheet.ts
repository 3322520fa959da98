import { z } from "zod";
import { command } from "../runtime/command.ts";
import { photoPage } from "../runtime/page.ts";
import { paging, region } from "../runtime/params.ts";

const SHEET_PHOTOS = 48;

const contactSheet = command({
  id: "photo.contactSheet",
  title: "Contact sheet",
  description: `See up to ${SHEET_PHOTOS} photos in one picture, each captioned with its id, stars and flag. ` +
    "The cheap way to survey or compare photos.",
  effect: "read",
  needs: ["renderer"],
  targets: "photos",
  params: {
    offset: paging.offset,
    columns: z.int().min(1).max(8).optional(),
    face: z.boolean().optional().describe("Enlarge the faces"),
    region: region.optional().describe("Enlarge this [x0,y0,x1,y1] of each"),
  },
  async run({ photos, offset, ...layout }, context) {
    const { contactSheet } = await import("./handlers/contact_sheet.ts");
    const { items: ids, nextOffset } = photoPage(photos, offset, SHEET_PHOTOS);
    return contactSheet({ ids, total: photos.length, nextOffset, ...layout }, context);
  },
});

export const commands = [contactSheet];
