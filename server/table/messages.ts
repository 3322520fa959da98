/** What the server and the page say to each other. The page imports these types too. */
import type { Filter, Sort } from "../../engine/catalog/filter.ts";
import type { Author } from "../../engine/catalog/journal.ts";
import type { PhotoSummary } from "../../engine/catalog/photo.ts";
import type { Size } from "../../engine/image/orientation.ts";
import type { TextField } from "../../engine/metadata/description.ts";

export type ViewName = "grid" | "detail" | "compare";
export type Panel = "info" | "develop" | "export";
export type PictureTool = "none" | "crop" | "linear" | "radial" | "brush" | "object";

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

/** Which photos are listed, as `library.source` takes it. */
export interface Source {
  collection?: string;
  folder?: string;
  filter?: Filter;
  sort?: Sort;
}

/** Where someone is in the library. */
export interface Place {
  source: Source;
  selection: number[];
  active?: number;
}

interface PointerStep {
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

export type WindowRequest =
  & { kind: "request"; request: number; client?: string }
  & { [Action in keyof WindowRequests]: { action: Action; args: WindowRequests[Action] } }[keyof WindowRequests];

export type WindowReply = { result: object } | { error: string };

/** A command has run. */
export interface Notice extends Author {
  kind: "notice";
  command: string;
  title: string;
  changed: boolean;
  /** The window that asked for it. */
  window?: string;
  /** The library's place, if the command moved it. */
  place?: Place;
}

/** A command that changes something. The page sends it until it has an answer, and the server runs it once. */
export interface Submission extends Author {
  key: string;
  command: string;
  params: Record<string, unknown>;
  /** Makes it a task: it is answered at once, and goes on whatever becomes of the page. */
  taskTitle?: string;
  /** The run of the server that it was first sent to. */
  firstRun?: string;
}

/** Long work that was started from a page. It is kept, with its outcome, until someone dismisses it. */
export interface TaskReport {
  key: string;
  command: string;
  title: string;
  state: "running" | "done" | "failed" | "cancelled";
  done: number;
  total: number;
  message?: string;
  /** The one photo that it is about, if so. */
  photo?: number;
  /** Where an export's files go. */
  folder?: string;
  result?: object;
  error?: string;
}

export type ServerEvent =
  /** The first event. `run` differs each time that the server starts. */
  | { kind: "hello"; run: string; tasks: TaskReport[] }
  | { kind: "task"; task: TaskReport }
  | { kind: "dismissed"; key: string }
  | Notice
  | WindowRequest;

/** A photo as the grid needs it. */
export interface PhotoRow extends Pick<PhotoSummary, "id" | "fileName" | "rating" | "flag" | "label" | "edited"> {
  stack?: PhotoSummary["stack"];
  /** The photos that take its marks with it: a raw and its JPEG, the raw first. */
  shot: number[];
  /** Why it cannot be developed, such as being a video. */
  locked?: string;
  /** Changes whenever the picture would. */
  look: string;
  /** The developed size, and the size before the crop. */
  size: Size;
  frame: Size;
}

/** What some photos have written about them. */
export interface SharedDescription {
  /** Null where the photos differ. */
  texts: Record<TextField, string | null>;
  /** Each with whether all of the photos have it. */
  keywords: Record<string, boolean>;
  collections: Record<string, boolean>;
}
