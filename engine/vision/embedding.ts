import type { Tokenizer } from "@huggingface/tokenizers";
import type { SearchModel } from "./models.ts";
import { runModel, unitLength } from "./onnx.ts";
import { type Pixels, resized } from "./preview.ts";

const tokenizers = new Map<string, Tokenizer>();

/** CLIP's preparation: the short side scaled to `size`, the middle square cut out, each channel normalised. */
export async function modelInput(
  pixels: Pixels,
  { size, mean, std }: Pick<SearchModel, "size" | "mean" | "std">,
): Promise<Float32Array> {
  const scaled = (side: number): number => Math.floor(side * size / Math.min(pixels.width, pixels.height));
  const { rgb, width, height } = await resized(pixels, { width: scaled(pixels.width), height: scaled(pixels.height) });
  const [left, top] = [(width - size) >> 1, (height - size) >> 1];
  const planes = new Float32Array(3 * size * size);
  for (let channel = 0, to = 0; channel < 3; channel++) {
    const [gain, offset] = [1 / 255 / std[channel], mean[channel] / std[channel]];
    for (let y = 0; y < size; y++) {
      const row = ((top + y) * width + left) * 3 + channel;
      for (let x = 0; x < size; x++) planes[to++] = rgb[row + 3 * x] * gain - offset;
    }
  }
  return planes;
}

function embeddingIn(outputs: Record<string, Float32Array>, name: string): Float32Array {
  if (outputs[name]) return unitLength(outputs[name]);
  throw new Error(`The model has no output "${name}", only ${Object.keys(outputs).join(", ")}. Export it with one.`);
}

export async function embedPhoto(pixels: Pixels, model: SearchModel): Promise<Float32Array> {
  const input = { data: await modelInput(pixels, model), shape: [1, 3, model.size, model.size] };
  return embeddingIn(await runModel(model.vision, () => input), "image_embeds");
}

async function tokensOf(phrase: string, { tokenizer, maxTokens }: SearchModel): Promise<number[]> {
  if (!tokenizers.has(tokenizer)) {
    const { Tokenizer } = await import("@huggingface/tokenizers");
    tokenizers.set(tokenizer, new Tokenizer(JSON.parse(await Deno.readTextFile(tokenizer)), {}));
  }
  const { ids } = tokenizers.get(tokenizer)!.encode(phrase);
  if (ids.length <= maxTokens) return ids;
  throw new Error(
    `The model reads ${maxTokens} tokens, but "${phrase.slice(0, 40)}..." has ${ids.length}. Shorten it.`,
  );
}

export async function embedPhrase(phrase: string, model: SearchModel): Promise<Float32Array> {
  const ids = BigInt64Array.from(await tokensOf(model.prompt.replace("{}", () => phrase), model), BigInt);
  const outputs = await runModel(model.text, (name) => ({
    data: name === "input_ids" ? ids : ids.map(() => name === "attention_mask" ? 1n : 0n),
    shape: [1, ids.length],
  }));
  return embeddingIn(outputs, "text_embeds");
}
