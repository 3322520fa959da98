import { fold } from "../../engine/catalog/tree_path.ts";
import type { Session } from "../session.ts";

/** A top-level text field of a watermark's file, which is a Lua table. These come before any nested field. */
function fieldOf(file: string, name: "id" | "title"): string | undefined {
  return new RegExp(`^\\s*${name} = "((?:[^"\\\\]|\\\\.)*)"`, "m").exec(file)?.[1].replace(/\\(.)/g, "$1");
}

/** Lightroom's id for one of the user's watermarks. Given an unknown id, it would export without any. */
export async function findWatermark({ send }: Session, name: string): Promise<string> {
  const watermarks = (await send("list_watermarks", {}))
    .map((file) => ({ id: fieldOf(file, "id"), title: fieldOf(file, "title") ?? "" }))
    .filter(({ id }) => id);
  const found = watermarks.find(({ title }) => fold(title) === fold(name));
  if (found) return found.id!;
  const names = watermarks.map(({ title }) => JSON.stringify(title)).sort().join(", ");
  throw new Error(`Lightroom has no watermark "${name}". It has: ${names || "none"}. Or give text or image.`);
}
