import type { Mattes } from "./mattes.ts";
import type { Settings } from "./settings.ts";

/** Something the darkroom can render: a file, and the settings to develop it with. */
export interface Picture {
  path: string;
  settings: Settings;
  /** For its masks by content. A mask that lacks one is not rendered. */
  mattes?: Mattes;
}
