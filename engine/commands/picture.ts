import { z } from "zod";
import { CONFLICTS } from "../files/conflict.ts";
import { command } from "../runtime/command.ts";
import { region } from "../runtime/params.ts";
import { itemId } from "./local_edits.ts";

const render = command({
  id: "photo.render",
  title: "Render a photo",
  description: "Look at a photo with its current edits. It is never enlarged. To deliver files, use export.",
  effect: "file",
  online: true,
  needs: ["renderer"],
  targets: "photo",
  params: {
    size: z.int().min(16).max(8192).default(1024).describe("Long edge in pixels"),
    format: z.enum(["png", "jpeg"]).optional(),
    region: region.optional().describe("Zoom into [x0,y0,x1,y1], 0 to 1 in the picture as shown"),
    before: z.boolean().optional().describe("Put the unedited photo beside it"),
    overlay: itemId.optional().describe("Show this mask in red (library only)"),
    settings: z.record(z.string(), z.unknown()).optional().describe("Try these without saving them (library only)"),
    path: z.string().min(1).optional().describe("Also save the picture here"),
    conflict: z.enum(CONFLICTS).optional(),
  },
  run: async (args, context) => (await import("./handlers/render.ts")).renderPhoto(args, context),
});

export const commands = [render];
