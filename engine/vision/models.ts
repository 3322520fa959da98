import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { privateFolder, userPath } from "../home.ts";
import { digest } from "../image/digest.ts";
import { download, type HubFile, hubUrl, isIntact } from "./download.ts";

const CLIP = { repository: "Xenova/clip-vit-base-patch32", revision: "d15189d7028b43f1d3e65039190477f6af591c2a" };

export const MODEL_FILES = {
  vision: {
    ...CLIP,
    path: "onnx/vision_model_quantized.onnx",
    bytes: 89_117_001,
    sha256: "583fd1110a514667812fee7d684952aaf82a99b959760c8d7dca7e0ab9839299",
  },
  text: {
    ...CLIP,
    path: "onnx/text_model_quantized.onnx",
    bytes: 64_504_507,
    sha256: "73baab855d406190da9faa498cfedf65f15cf309f4cc7385b7b032e6d08e5c3a",
  },
  tokenizer: {
    ...CLIP,
    path: "tokenizer.json",
    bytes: 2_224_119,
    sha256: "f7f3b7af117d467b58374797691a6438d3e6b9e9cef800dfd5dced7f697a90cd",
  },
  detector: {
    repository: "opencv/face_detection_yunet",
    path: "face_detection_yunet_2023mar.onnx",
    bytes: 232_589,
    sha256: "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
  },
  recogniser: {
    repository: "opencv/face_recognition_sface",
    path: "face_recognition_sface_2021dec_int8bq.onnx",
    bytes: 10_667_852,
    sha256: "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
  },
} satisfies Record<string, HubFile>;

const channels = z.array(z.number()).length(3);

/** `search_model.json` in the user's folder. The defaults are CLIP's. */
const searchModelSchema = z.strictObject({
  name: z.string().min(1).max(100),
  vision: z.string(),
  text: z.string(),
  tokenizer: z.string(),
  size: z.int().min(32).max(1024).default(224),
  mean: channels.default([0.48145466, 0.4578275, 0.40821073]),
  std: channels.default([0.26862954, 0.26130258, 0.27577711]),
  maxTokens: z.int().min(8).default(77),
  /** What cosines are multiplied by before they are turned into confidences. */
  logitScale: z.number().positive().default(100),
  /** What a query is put into, at the `{}`. */
  prompt: z.string().includes("{}").default("a photo of {}"),
});

/** A pair of encoders that put photos and phrases into one space. Its files are given by their paths. */
export type SearchModel = z.output<typeof searchModelSchema>;

export interface FaceModel {
  name: string;
  detector: string;
  recogniser: string;
}

/** How a caller follows downloads, which are counted in megabytes. */
export interface Downloading {
  signal: AbortSignal;
  expect(megabytes: number): void;
  advance(megabytes: number): void;
}

const CLIP_NAME = "clip-vit-base-patch32";
const OWN_MODEL = "search_model.json";

/** Finds models: in the folder that `LIGHTHAND_MODELS` names, else in the cache, else on Hugging Face. */
export class ModelShelf {
  readonly #checked = new Map<HubFile, string>();
  #own?: SearchModel;

  constructor(readonly home: string) {}

  /** What the search model's vectors are recorded under. Needs no download. */
  async searchModelName(): Promise<string> {
    return (await this.#ownModel())?.name ?? CLIP_NAME;
  }

  async searchModel(downloading: Downloading): Promise<SearchModel> {
    const own = await this.#ownModel();
    if (own) return own;
    const [vision, text, tokenizer] = await this.#obtain(["vision", "text", "tokenizer"], downloading);
    return searchModelSchema.parse({ name: CLIP_NAME, vision, text, tokenizer });
  }

  async faceModel(downloading: Downloading): Promise<FaceModel> {
    const [detector, recogniser] = await this.#obtain(["detector", "recogniser"], downloading);
    return { name: "yunet-2023mar+sface-2021dec", detector, recogniser };
  }

  #folder(): string | undefined {
    const named = Deno.env.get("LIGHTHAND_MODELS");
    if (!named) return undefined;
    if (existsSync(userPath(named))) return userPath(named);
    throw new Error(
      `LIGHTHAND_MODELS names ${named}, which does not exist. Correct it, or unset it to download models.`,
    );
  }

  async #ownModel(): Promise<SearchModel | undefined> {
    const folder = this.#folder();
    if (this.#own || !folder || !existsSync(join(folder, OWN_MODEL))) return this.#own;
    const path = join(folder, OWN_MODEL);
    try {
      const model = searchModelSchema.parse(JSON.parse(new TextDecoder().decode(await Deno.readFile(path))));
      // The name takes in the weights and settings, so that a changed model never meets the old one's vectors.
      const identity = createHash("sha256").update(JSON.stringify([model.size, model.mean, model.std]));
      for (const part of ["vision", "text", "tokenizer"] as const) {
        identity.update(await digest(model[part] = resolve(folder, model[part])));
      }
      return this.#own = { ...model, name: `${model.name}@${identity.digest("hex").slice(0, 8)}` };
    } catch (cause) {
      const problem = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
      throw new Error(`${path} cannot be used: ${problem}. Correct it, or remove it to use the default model.`, {
        cause,
      });
    }
  }

  async #obtain(parts: (keyof typeof MODEL_FILES)[], { signal, expect, advance }: Downloading): Promise<string[]> {
    const files = parts.map((part) => MODEL_FILES[part]);
    const missing: HubFile[] = [];
    for (const file of files) if (!await this.#find(file)) missing.push(file);
    const megabytes = (bytes: number): number => Math.floor(bytes / 1e6);
    for (const file of missing) expect(megabytes(file.bytes));
    for (const file of missing) {
      let counted = 0;
      const onBytes = (bytes: number): void => {
        const more = Math.max(0, megabytes(bytes) - counted);
        counted += more;
        advance(more);
      };
      const target = join(privateFolder(this.home, "models"), basename(file.path));
      await download(file, target, { signal, onBytes }).catch((cause) => {
        signal.throwIfAborted();
        throw new Error(
          `Cannot download ${hubUrl(file)}: ${cause.message}. Try again when online, set HF_ENDPOINT to a mirror, or ` +
            "put the file in a folder and name that in LIGHTHAND_MODELS. cull_photos and find_similar_photos work " +
            "without models.",
          { cause },
        );
      });
      this.#checked.set(file, target);
    }
    return files.map((file) => this.#checked.get(file)!);
  }

  /** Whether an intact copy is at hand. A damaged one in the cache is downloaded again; the user's is left alone. */
  async #find(file: HubFile): Promise<boolean> {
    if (existsSync(this.#checked.get(file) ?? "")) return true;
    const folder = this.#folder();
    const own = folder && [file.path, basename(file.path)].map((it) => join(folder, it)).find((it) => existsSync(it));
    const path = own ?? join(this.home, "models", basename(file.path));
    if (await isIntact(path, file)) return Boolean(this.#checked.set(file, path));
    if (!own) return false;
    throw new Error(`${own} is damaged, or is another model. Replace it with ${hubUrl(file)}, or remove it.`);
  }
}
