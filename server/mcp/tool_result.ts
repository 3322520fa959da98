import { Buffer } from "node:buffer";
import type { CallToolResult, ImageContent } from "@modelcontextprotocol/server";
import { BatchResult } from "../../engine/runtime/batch.ts";
import { ImageResult } from "../../engine/runtime/command.ts";

/** Claude Desktop refuses a result over 1 MB. */
const BATCH_BUDGET = 900_000;
const LEFT_OUT = "left out: one answer holds about 1 MB";

/** Data goes out both structured and as text. An image goes without the structured form, or some clients drop it. */
export function toolResult(result: object): CallToolResult {
  if (result instanceof ImageResult) return withImages([imageBlock(result)], result.info);
  if (result instanceof BatchResult) return batchResult(result);
  return withImages([], result);
}

function withImages(images: ImageContent[], data: object): CallToolResult {
  const text = JSON.stringify(data);
  const content = [...images, { type: "text" as const, text }];
  return images.length > 0 ? { content } : { content, structuredContent: JSON.parse(text) };
}

function imageBlock({ bytes, mimeType }: ImageResult): ImageContent {
  return {
    type: "image",
    mimeType,
    data: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"),
  };
}

function batchResult({ completed, failed, results }: BatchResult): CallToolResult {
  const images: ImageContent[] = [];
  // Each step has its envelope, whatever is left out of it.
  let room = BATCH_BUDGET - 300 * results.length;
  const described = results.map((step) => {
    if (!(step.result instanceof ImageResult)) {
      // Data goes out twice, and as text its quotes are escaped.
      const size = 2.2 * Buffer.byteLength(JSON.stringify(step.result ?? {}));
      if (step.result && size > room) {
        return { ...step, result: { warnings: [`The step ran. Its result was ${LEFT_OUT}.`] } };
      }
      room -= size;
      return step;
    }
    const block = imageBlock(step.result);
    const fits = images.length === 0 || block.data.length <= room;
    if (fits) room -= block.data.length;
    const image = fits ? images.push(block) : `${LEFT_OUT}, so ask for it on its own`;
    return { ...step, result: { ...step.result.info, image } };
  });
  return withImages(images, { completed, failed, results: described });
}
