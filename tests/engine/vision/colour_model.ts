import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Graph } from "./onnx_writer.ts";

/** Writes a user's own search model, in which a photo becomes its mean colour and any phrase becomes blue. */
export function writeColourModel(folder: string, description = {}): void {
  const [vision, text] = [new Graph(), new Graph()];
  vision.node("GlobalAveragePool", ["pixel_values"], {}, "image_embeds");
  const blue = text.constant("blue", [1, 3], new Uint8Array(Float32Array.of(0, 0, 1).buffer));
  text.node("Identity", [blue], {}, "text_embeds");
  const steps = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null };
  const words = { type: "WordPiece", vocab: { "?": 0 }, unk_token: "?" };
  const parts = { vision: "vision.onnx", text: "text.onnx", tokenizer: "words.json" };
  const files = {
    "vision.onnx": vision.model("pixel_values", "image_embeds"),
    "text.onnx": text.model(blue, "text_embeds"),
    "words.json": JSON.stringify({ ...steps, added_tokens: [], model: words }),
    "search_model.json": JSON.stringify({ name: "colour", ...parts, ...description }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
