import { z } from "zod";
import { NAMED_LIGHTS } from "../develop/white_balance.ts";
import { command } from "../runtime/command.ts";
import { photoId } from "../runtime/params.ts";

const auto = command({
  id: "develop.auto",
  title: "Auto-correct photos",
  description:
    "Correct each photo's exposure, tone and any plain colour cast, on top of its edits. Exposes for faces, " +
    "protects highlights, leaves a sound photo nearly alone and keeps a scene's mood. Look at the result.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: { adobe: z.boolean().optional().describe("Use Lightroom's own Auto instead (up to 12 s a photo)") },
  run: async (args, context) => (await import("./handlers/auto.ts")).autoCorrect(args, context),
});

const whiteBalance = command({
  id: "develop.wb",
  title: "Set white balance",
  description:
    "Set white balance automatically (from skin and true neutrals), to a named light, or from a point that should be grey. A photo that " +
    "is not raw is taken to be balanced for daylight.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: {
    mode: z.enum(["auto", "asShot", ...Object.keys(NAMED_LIGHTS)]).optional().describe("Default: auto"),
    point: z.array(z.number().min(0).max(1)).length(2).optional().describe("[x,y], 0 to 1 in the picture as shown"),
  },
  run: async (args, context) => (await import("./handlers/auto.ts")).setWhiteBalance(args, context),
});

const match = command({
  id: "develop.match",
  title: "Match photos to a reference",
  description: "Solve each photo's exposure, white balance, contrast and saturation so that it looks like the " +
    "reference, by the surfaces or faces that they share. For a series of one scene. If the reference is edited, use develop.copy first.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: { reference: photoId },
  run: async (args, context) => (await import("./handlers/auto.ts")).matchPhotos(args, context),
});

export const commands = [auto, whiteBalance, match];
