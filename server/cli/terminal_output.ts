import { Buffer } from "node:buffer";
import { join } from "node:path";
import process from "node:process";
import type { CallToolResult } from "@modelcontextprotocol/server";
// @ts-types="@types/cli-progress"
import { SingleBar } from "cli-progress";
import type { ProgressListener } from "../../engine/runtime/progress.ts";
import { textOf } from "../mcp/tool_service.ts";

let imageFolder: string | undefined;
let imagesSaved = 0;

/** A result's data. Its pictures are saved in a new temporary folder, and named under `images`. */
export function resultData(result: CallToolResult): Record<string, unknown> {
  const images = result.content.filter((block) => block.type === "image").map(({ data, mimeType }) => {
    imageFolder ??= Deno.makeTempDirSync({ prefix: "lighthand-images-" });
    const path = join(imageFolder, `${++imagesSaved}.${mimeType === "image/png" ? "png" : "jpg"}`);
    Deno.writeFileSync(path, Buffer.from(data, "base64"));
    return path;
  });
  return { ...JSON.parse(textOf(result)), ...(images.length > 0 && { images }) };
}

/** Shows progress on stderr: a bar in a terminal, and elsewhere a line for each report if `always`. */
export function progressDisplay(title: string, always = false): { report: ProgressListener } & Disposable {
  let bar: SingleBar | undefined;
  return {
    report(done, total) {
      if (!Deno.stderr.isTerminal()) return always ? console.error(`${title}: ${done} of ${total}`) : undefined;
      if (!bar) {
        bar = new SingleBar({ format: "{title} {bar} {value}/{total}", stream: process.stderr, clearOnComplete: true });
        bar.start(total, done, { title });
      }
      bar.setTotal(total);
      bar.update(done);
    },
    [Symbol.dispose]: () => bar?.stop(),
  };
}
