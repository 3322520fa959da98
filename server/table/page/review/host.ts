// The app's only way out: the chat client that shows it.
import { App } from "@modelcontextprotocol/ext-apps/app-with-deps";
import type { ReviewAction } from "../../review_actions.ts";

type ToolResult = Awaited<ReturnType<App["callServerTool"]>>;

/** Lightroom may take long over a picture while it is busy. */
const TIMEOUT_MS = 300_000;

export const app = new App({ name: "Lighthand", version: "1" }, { availableDisplayModes: ["inline", "fullscreen"] });

/** A result's data. Throws its message if it failed. */
export function dataOf<Data>({ content, isError }: ToolResult): Data {
  const text = content.flatMap((block) => block.type === "text" ? block.text : []).join("\n");
  if (isError) throw new Error(text);
  return JSON.parse(text);
}

function call(action: ReviewAction): Promise<ToolResult> {
  return app.callServerTool({ name: "review_action", arguments: action }, { timeout: TIMEOUT_MS });
}

export async function ask<Data>(action: ReviewAction): Promise<Data> {
  return dataOf(await call(action));
}

export type PictureKind = "thumbnail" | "enlarge" | "compare";

/** A picture, as an address that holds it. */
export async function picture(action: PictureKind, id: number): Promise<string> {
  const result = await call({ action, ids: [id] });
  dataOf(result);
  const image = result.content.find((block) => block.type === "image")!;
  return `data:${image.mimeType};base64,${image.data}`;
}
