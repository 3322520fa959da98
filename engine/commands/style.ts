import { z } from "zod";
import { command } from "../runtime/command.ts";

const style = command({
  id: "develop.style",
  title: "Edit in the user's style",
  description: "Edit photos as the user edited those in from: each gets the look of the most similar examples, with " +
    "exposure and white balance solved for its own light. Crops and masks stay. Names the examples that it followed.",
  effect: "write",
  needs: ["renderer"],
  menu: "Develop",
  targets: "photos",
  params: { from: z.string().describe('A set of edited photos, such as "s3" from a query with edited: true') },
  run: async (args, context) => (await import("./handlers/style.ts")).editInStyle(args, context),
});

export const commands = [style];
