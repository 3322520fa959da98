import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { digest } from "../image/digest.ts";
import { readJsonFile } from "../text/json_file.ts";
import { userModelFolder } from "./model_store.ts";
import { type Graph, ourGraph } from "./onnx.ts";

const DESCRIPTION_FILE = "search_model.json";

/** `search_model.json` in the user's folder. The defaults are CLIP's. */
const descriptionSchema = z.strictObject({
  name: z.string().min(1).max(100),
  vision: z.string(),
  text: z.string(),
  tokenizer: z.string(),
  size: z.int().min(32).max(1024).default(224),
  /** How a photo is made square: by cutting out its middle, or by squeezing all of it. */
  fit: z.enum(["crop", "squeeze"]).default("crop"),
  mean: z.array(z.number()).length(3).default([0.48145466, 0.4578275, 0.40821073]),
  std: z.array(z.number().min(1e-3)).length(3).default([0.26862954, 0.26130258, 0.27577711]),
  maxTokens: z.int().min(8).max(10_000).default(77),
  /** The token that fills a phrase up to `maxTokens`, for a model that was trained so. */
  padToken: z.int().min(0).optional(),
  /** What cosines are multiplied by before they are turned into confidences. */
  logitScale: z.number().positive().default(100),
  /** A photo's score is its cosine with the query, less its mean cosine with these. */
  commonSubjects: z.array(z.string()).max(20).default([]),
  /** A photo whose score is lower does not match the query. */
  minScore: z.number().min(-1).max(1).default(-1),
  /** What a query is put into, at the `{}`. */
  prompt: z.string().includes("{}").default("a photo of {}"),
});

/** A pair of encoders that put photos and phrases into one space. */
export type SearchModel = Omit<z.output<typeof descriptionSchema>, "vision" | "text"> & { vision: Graph; text: Graph };

export const SIGLIP_NAME = "siglip-base-patch16-224";

export function siglipModel(weights: string, tokenizer: string): SearchModel {
  return {
    name: SIGLIP_NAME,
    vision: ourGraph("siglip_vision", weights),
    text: ourGraph("siglip_text", weights),
    tokenizer,
    size: 224,
    fit: "squeeze",
    mean: [0.5, 0.5, 0.5],
    std: [0.5, 0.5, 0.5],
    maxTokens: 64,
    padToken: 1,
    logitScale: 117.33,
    commonSubjects: ["person", "animal", "plant", "building", "landscape", "food"],
    minScore: 0.035,
    prompt: "a photo of {}",
  };
}

/** The search model that the user's folder describes, if it does. */
export async function userSearchModel(): Promise<SearchModel | undefined> {
  const folder = userModelFolder();
  if (!folder || !existsSync(join(folder, DESCRIPTION_FILE))) return undefined;
  const path = join(folder, DESCRIPTION_FILE);
  try {
    const model = readJsonFile(path, descriptionSchema);
    const [vision, text, tokenizer] = [model.vision, model.text, model.tokenizer].map((file) => resolve(folder, file));
    // The name takes in the weights and settings, so that a changed model never meets the old one's vectors.
    const identity = createHash("sha256").update(JSON.stringify([model.size, model.mean, model.std]));
    if (model.fit !== "crop") identity.update(model.fit);
    for (const file of [vision, text, tokenizer]) identity.update(await digest(file));
    const name = `${model.name}@${identity.digest("hex").slice(0, 8)}`;
    return { ...model, name, vision: { path: vision }, text: { path: text }, tokenizer };
  } catch (cause) {
    const problem = (cause as Error).message.replace(/\.$/, "");
    const advice = "Correct it, or remove it to use the default model.";
    throw new Error(`${path} cannot be used: ${problem}. ${advice}`, { cause });
  }
}
