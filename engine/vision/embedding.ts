import type { Tokenizer } from "@huggingface/tokenizers";
import { planesOf, squared } from "./model_input.ts";
import { runModel, unitLength } from "./onnx.ts";
import type { Pixels } from "./preview.ts";
import type { SearchModel } from "./search_model.ts";

const tokenizers = new Map<string, Tokenizer>();

function embeddingIn(outputs: Record<string, Float32Array>, name: string): Float32Array {
  if (outputs[name]) return unitLength(outputs[name]);
  throw new Error(`The model has no output "${name}", only ${Object.keys(outputs).join(", ")}. Export it with one.`);
}

export async function embedPhoto(pixels: Pixels, model: SearchModel): Promise<Float32Array> {
  const input = planesOf(await squared(pixels, model.size, model.fit), model);
  return embeddingIn(await runModel(model.vision, () => input), "image_embeds");
}

async function tokensOf(phrase: string, { tokenizer, maxTokens, padToken }: SearchModel): Promise<number[]> {
  if (!tokenizers.has(tokenizer)) {
    const { Tokenizer } = await import("@huggingface/tokenizers");
    tokenizers.set(tokenizer, new Tokenizer(JSON.parse(await Deno.readTextFile(tokenizer)), {}));
  }
  const { ids } = tokenizers.get(tokenizer)!.encode(phrase);
  if (ids.length <= maxTokens) {
    return padToken === undefined ? ids : ids.concat(Array(maxTokens - ids.length).fill(padToken));
  }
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
