import type { Action, ParamsOf, ReplyTo } from "./protocol.ts";
import type { LightroomRecords } from "./records.ts";

export interface SendOptions {
  /** Shown in the activity bar, and names a change in Lightroom's history. */
  title?: string;
  signal?: AbortSignal;
}

/** The way to one open catalog. If another is opened meanwhile, `send` fails. */
export interface Session {
  records: LightroomRecords;
  send<Name extends Action>(action: Name, params: ParamsOf<Name>, options?: SendOptions): Promise<ReplyTo<Name>>;
}
