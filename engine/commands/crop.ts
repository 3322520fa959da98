import { z } from "zod";
import { command } from "../runtime/command.ts";

const crop = command({
  id: "crop.set",
  title: "Crop a photo",
  description: "Crop and straighten. The crop always stays inside the photo, and the original is untouched.",
  effect: "write",
  menu: "Develop",
  shortcut: "R",
  targets: "photoOrSeveral",
  params: {
    rect: z.array(z.number().min(0).max(1)).length(4).optional()
      .describe("[x0, y0, x1, y1] in the whole upright picture"),
    angle: z.union([z.number().min(-45).max(45), z.literal("auto")]).optional()
      .describe("Degrees anticlockwise, or auto to level it"),
    aspect: z.union([z.number().positive(), z.string()]).optional().describe(
      'Width to height: "3:2" or 1.5; centred in rect, or else around the faces or subject',
    ),
    reset: z.boolean().optional(),
  },
  run: async (args, context) => (await import("./handlers/crop.ts")).setCrop(args, context),
});

const rotate = command({
  id: "photo.rotate",
  title: "Rotate photos",
  description: "Turn photos clockwise by quarter turns. To straighten, use crop.",
  effect: "write",
  accumulates: true,
  menu: "Photo",
  targets: "photos",
  params: { degrees: z.literal([90, 180, 270, -90]).default(90) },
  async run({ photos, degrees }, { develop }) {
    const { planRotation } = await import("../develop/reframing.ts");
    return develop(`Rotate ${degrees}°`, photos, ({ settings }) => planRotation(settings, (degrees + 360) % 360));
  },
});

export const commands = [crop, rotate];
