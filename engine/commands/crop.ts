import { z } from "zod";
import { developedSize, effectiveCrop } from "../develop/crop.ts";
import { planCrop, planRotation } from "../develop/reframing.ts";
import { applyPatch, type Settings, settingValue } from "../develop/settings.ts";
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
    angle: z.number().min(-45).max(45).optional().describe("Degrees; positive turns the picture anticlockwise"),
    aspect: z.union([z.number().positive(), z.string()]).optional().describe(
      'Width to height: "3:2" or 1.5; centred in rect or the photo',
    ),
    reset: z.boolean().optional(),
  },
  async run({ photos, rect, angle, aspect, reset }, { develop }) {
    let outcome = {};
    const result = await develop(reset ? "Reset crop" : "Crop", photos, (state) => {
      const patch = planCrop(state, state.settings, { rect, angle, aspect, reset });
      const settings: Settings = applyPatch(state.settings, patch);
      outcome = {
        rect: effectiveCrop(state, settings),
        angle: settingValue(settings, "crop.angle"),
        ...developedSize(state, settings),
      };
      return patch;
    });
    return photos.length > 1 ? result : { ...result, id: photos[0], ...(!result.skipped && outcome) };
  },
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
  run: ({ photos, degrees }, { develop }) =>
    develop(`Rotate ${degrees}°`, photos, ({ settings }) => planRotation(settings, (degrees + 360) % 360)),
});

export const commands = [crop, rotate];
