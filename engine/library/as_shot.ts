import { existsSync } from "node:fs";
import { yieldToServer } from "../catalog/batches.ts";
import type { Store } from "./store.ts";

/** A raw that came from a Lightroom catalog has not been read. Its white balance is read when it is first needed. */
export async function learnWhiteBalances(store: Store, ids: number[]): Promise<void> {
  const unread = store.rows<{ id: number; path: string }>(
    `SELECT id, path FROM photos WHERE id IN (SELECT value FROM json_each(?))
     AND as_shot IS NULL AND +file_type IN ('raw', 'dng') AND synced ->> 'unreadAt'`,
    JSON.stringify(ids),
  );
  for (const { id, path } of unread.filter(({ path }) => existsSync(path))) {
    const { readFileInfo } = await import("../image/read_file_info.ts");
    const info = await readFileInfo(path).catch(() => undefined);
    const sql = "UPDATE photos SET as_shot = ? WHERE id = ?";
    if (info?.asShot) await store.whenWritable(() => store.run(sql, JSON.stringify(info.asShot), id));
    await yieldToServer();
  }
}
