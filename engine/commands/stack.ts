import { z } from "zod";
import { command } from "../runtime/command.ts";
import { photoId } from "../runtime/params.ts";

const stack = command({
  id: "photo.stack",
  title: "Stack photos",
  description: "Group a burst or a bracket into a stack under its top photo, or take photos out of theirs. With " +
    'withinSeconds, each run of frames among the photos becomes a stack. A query with onePer "stack" lists the tops.',
  effect: "write",
  targets: "photos",
  params: {
    top: photoId.optional().describe("Default: the first taken"),
    withinSeconds: z.number().min(0).max(3600).optional().describe("The longest pause inside a stack"),
    unstack: z.boolean().optional(),
  },
  run: async (args, context) => (await import("./handlers/stack.ts")).stackPhotos(args, context),
});

export const commands = [stack];
