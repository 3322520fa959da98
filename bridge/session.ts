import type { Bridge } from "./link/bridge.ts";
import type { PreviewAges } from "./pictures/preview_ages.ts";
import type { Action, ParamsOf, ReplyTo } from "./link/protocol.ts";
import type { SeenPhotos } from "./reading/seen_photos.ts";
import type { LightroomRecords } from "./records.ts";

export interface SendOptions {
  /** Shown in the activity bar, and names a change in Lightroom's history. */
  title?: string;
  signal?: AbortSignal;
  /** Where the files go that the plug-in sends while it works on this. */
  folder?: string;
}

/** The way to one open catalog. If another is opened meanwhile, `send` fails. */
export interface Session {
  records: LightroomRecords;
  bridge: Pick<Bridge, "plugin" | "timing">;
  previews: PreviewAges;
  seen: SeenPhotos;
  send<Name extends Action>(action: Name, params: ParamsOf<Name>, options?: SendOptions): Promise<ReplyTo<Name>>;
}

export function lightroomVersion({ bridge }: Pick<Session, "bridge">): string {
  return bridge.plugin?.lightroom ?? "";
}
