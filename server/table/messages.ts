/** What the server and the page say to each other. The page imports these types too. */

export type ViewName = "grid" | "detail" | "compare";
export type Panel = "info" | "develop" | "export";
export type PictureTool = "none" | "crop" | "linear" | "radial" | "brush";

/** What belongs to the window rather than to the library. */
export interface WindowState {
  view: ViewName;
  panel: Panel;
  tool: PictureTool;
  zoom: "fit" | "100%";
  before: boolean;
  thumbnailSize: number;
  /** The result set shown in place of the library's view. */
  set: string | null;
  /** The develop sections that are unfolded. */
  sections: string[];
}

export interface PointerStep {
  kind: "down" | "drag" | "up";
  x: number;
  y: number;
}

/** What an agent can ask of the page, with the arguments of each. */
export interface WindowRequests {
  inspect: Record<never, never>;
  set: { state: Partial<WindowState> };
  widgets: { filter?: string };
  click: { widget?: string; x?: number; y?: number; count: number };
  key: { key: string; cmd?: boolean; shift?: boolean; alt?: boolean };
  type: { text: string };
  pointer: { events: PointerStep[] };
  screenshot: { maxSize: number; format?: "png" | "jpeg" };
}

export type WindowRequest = {
  [Action in keyof WindowRequests]: { request: number; action: Action; args: WindowRequests[Action] };
}[keyof WindowRequests];

export type WindowReply = { result: object } | { error: string };

/** A command has run. */
export interface Notice {
  command: string;
  title: string;
  actor: "agent" | "person";
  changed: boolean;
  /** The window that asked for it. */
  window?: string;
}

/** A photo as the grid needs it. */
export interface PhotoRow {
  id: number;
  fileName: string;
  rating: number;
  flag: string;
  label: string;
  edited: boolean;
  /** Changes whenever the picture would. */
  look: string;
  /** The developed size, the size before the crop, and the crop as it is rendered. */
  size: { width: number; height: number };
  frame: { width: number; height: number };
  crop: number[];
}
