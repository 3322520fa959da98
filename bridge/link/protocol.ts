// What the server can ask of the plug-in. Actions.lua, Edits.lua and Steps.lua have the same names, and a
// test compares them.
import type { KeywordCount } from "../../engine/catalog/catalog.ts";
import type { Collection } from "../../engine/catalog/collection.ts";
import type { HostPreset } from "../../engine/catalog/parts.ts";
import type { TreePath } from "../../engine/catalog/tree_path.ts";
import type { Columns, WantedKeys } from "../reading/rows.ts";
import type { Rule } from "../reading/search_rules.ts";

/** What the plug-in is to read: by itself, or before and after a change. */
export interface ReadRequest {
  uuids: string[];
  wanted: WantedKeys;
  keywords?: TreePath[];
  collections?: TreePath[];
  /** Files, whose photos' uuids are wanted. */
  paths?: string[];
  /** The photos are known to be in the catalog, so the plug-in need not look up those that it remembers. */
  justFound?: boolean;
}

export interface FoundCollection {
  name: string;
  type: Collection["type"];
  rules: Rule | false;
}

/** Lua's lists cannot hold nil, so false stands for something that is not there. */
export interface ReadReply {
  photos: Columns;
  /** Each one's name as the catalog spells it. */
  keywords: (string | false)[];
  collections: (FoundCollection | false)[];
  paths?: (string | false)[];
}

/** A photo's new masks. A number stands for one that it has, counting from 1. */
export interface MaskList {
  /** The `CorrectionID` of each mask that the photo must still have, in order. */
  presentIds: string[];
  list: (number | Record<string, unknown>)[];
}

/** The SDK calls that the plug-in can make inside a write gate, with their arguments. */
interface EditArguments {
  metadata: { uuid: string; key: string; value: unknown };
  tag: { uuid: string; path: TreePath; on: boolean };
  member: { uuid: string; path: TreePath; on: boolean };
  /** `snapshot` names the snapshot to save first, and `history` the step in Lightroom's History panel. */
  develop: { uuid: string; settings: Record<string, unknown>; masks?: MaskList; snapshot: string; history: string };
  preset: { uuid: string; preset: string; amount: number; snapshot: string };
  updateAiSettings: { uuid: string };
  createSnapshot: { uuid: string; name: string };
  addPhoto: { path: string };
  createKeyword: { path: TreePath };
  /** `next` is made in a second gate. */
  renameKeyword: { path: TreePath; name: string; next?: Edit };
  createCollection: { path: TreePath; isSet?: boolean; rules?: Rule };
  renameCollection: { path: TreePath; name: string };
  deleteCollection: { path: TreePath };
}

export type Edit = { [Op in keyof EditArguments]: { op: Op } & EditArguments[Op] }[keyof EditArguments];

/** The calls that act only on the photo that is selected or open in Develop, with their arguments. */
interface StepArguments {
  restoreSnapshot: { name: string };
  deleteSnapshot: { name: string };
  autoTone: unknown;
  reset: unknown;
  denoise: { amount: number };
  rotate: { quarterTurns: number };
}

/** `snapshot` names a snapshot to save first. */
export type Step =
  & { uuid: string; snapshot?: string }
  & { [Op in keyof StepArguments]: { op: Op } & StepArguments[Op] }[keyof StepArguments];

/** What came of one write gate. */
interface GateOutcome {
  before: ReadReply;
  after: ReadReply;
  /** For each edit, the error that it raised. */
  problems: (string | false)[];
}

/** With none of these, every photo. */
export interface Search {
  rules?: Rule;
  /** Only the photos of the open sources. */
  view?: boolean;
  collection?: TreePath;
  folder?: string;
}

export interface FilmstripReply {
  sources: { all?: true; name?: string; folder?: string; collection?: TreePath }[];
  selected: number;
  selection: string[];
  active?: string;
  module: string;
  /** The SDK's own table, while the filter bar is on. */
  filter?: Record<string, unknown>;
}

export interface Rendition {
  uuid: string;
  path?: string;
  problem?: string;
}

export interface TestReport {
  passed: number;
  failed: number;
  skipped: number;
  results: { name: string; ok: boolean; error?: string; skipped?: string }[];
  /** All of it as plain text, with the versions and the time that each check took. */
  text: string;
}

export interface Evaluation {
  values: unknown[];
  output: string;
  error?: string;
}

type NoParams = Record<string, never>;

/** Each action as a function from its parameters to its result. */
interface Signatures {
  status(params: { limit?: number }): FilmstripReply;
  find_photos(params: Search & { wanted: WantedKeys; limit?: number }): Columns;
  /** A stretch of the catalog, newest first. `photos` is left out while the list has the version that is known. */
  list_all(params: { rules: Rule; wanted: WantedKeys; offset?: number; limit?: number; knownVersion?: number }): {
    total: number;
    version: number;
    photos?: Columns;
  };
  /** Those of the photos that the rules find. */
  match_photos(params: { uuids: string[]; rules: Rule }): string[];
  count_photos(params: { view?: boolean }): number;
  /** For each path, its photo's uuid. */
  photos_at(params: { paths: string[] }): (string | false)[];
  read_catalog(params: ReadRequest): ReadReply;
  list_keywords(params: { counts: boolean }): KeywordCount[];
  list_collections(params: { counts: boolean }): Collection[];
  list_presets(params: NoParams): HostPreset[];
  list_people(params: { name?: string }): { name: string; uuids: string[] }[];
  /** The text of each watermark's file. */
  list_watermarks(params: NoParams): string[];
  export_photos(params: { uuids: string[]; settings: Record<string, unknown> }): Rendition[];
  /** Sends each preview as UUID.jpg, and lists those that it sent. */
  get_thumbnails(params: { uuids: string[]; size: number }): string[];
  /** Whether there is such a source. */
  open_source(params: { collection?: TreePath; folder?: string }): boolean;
  /** Lists those that are selected afterwards. */
  select_photos(params: { uuids: string[]; active?: string }): string[];
  show_photos(params: { uuids: string[]; name: string }): { count: number };
  run_tests(params: NoParams): TestReport;
  change_catalog(params: { edits: Edit[]; reading: ReadRequest }): GateOutcome;
  /** For each step, why it failed. */
  run_steps(params: { steps: Step[] }): (string | false)[];
  copy_photos(params: { uuids: string[]; name?: string }): Columns;
  run_write_tests(params: NoParams): TestReport;
  eval_lua(params: { code: string; dryRun: boolean }): Evaluation;
  reload_modules(params: NoParams): string[];
}

export type Action = keyof Signatures;
export type ParamsOf<Name extends Action> = Parameters<Signatures[Name]>[0];
export type ReplyTo<Name extends Action> = ReturnType<Signatures[Name]>;

/**
 * The title that the user sees unless a call gives its own. An action that `changes` the catalog asks before it starts
 * and is then seen through. Any other is safe to run twice.
 */
export const ACTIONS: Record<Action, { title: string; changes?: true }> = {
  status: { title: "Look at the selection" },
  find_photos: { title: "Find photos" },
  list_all: { title: "List photos" },
  match_photos: { title: "Find photos" },
  count_photos: { title: "Count photos" },
  photos_at: { title: "Check file names" },
  read_catalog: { title: "Read the catalog" },
  list_keywords: { title: "List keywords" },
  list_collections: { title: "List collections" },
  list_presets: { title: "List presets" },
  list_people: { title: "List people" },
  list_watermarks: { title: "List watermarks" },
  export_photos: { title: "Render a photo" },
  get_thumbnails: { title: "Look at thumbnails" },
  open_source: { title: "Open a source" },
  select_photos: { title: "Select photos" },
  show_photos: { title: "Show photos", changes: true },
  run_tests: { title: "Run the tests" },
  change_catalog: { title: "Change the catalog", changes: true },
  run_steps: { title: "Work on the open photo", changes: true },
  copy_photos: { title: "Make virtual copies", changes: true },
  run_write_tests: { title: "Run the tests", changes: true },
  eval_lua: { title: "Run Lua", changes: true },
  reload_modules: { title: "Reload modules" },
};
