import type { Catalog, CatalogWith, Part } from "../catalog/catalog.ts";
import type { Change } from "../catalog/cell.ts";
import type { DevelopChange } from "../catalog/develop_plan.ts";
import { type Editing, observe, record, write } from "../catalog/editor.ts";
import type { PhotoFields } from "../catalog/photo.ts";
import { assignFields, type Plan, type Remarks, type Skipped } from "../catalog/plan.ts";
import type { WriteResult } from "../catalog/write_result.ts";
import type { Darkroom } from "../develop/darkroom.ts";
import type { Jobs } from "./jobs.ts";

/** What commands work on. There is one for each running host. */
export interface Workspace {
  catalog: Catalog;
  darkroom: Darkroom;
  /** `LIGHTHAND_HOME`. */
  home: string;
}

/** What a handler is given. Its catalog has the parts that the command `needs`. */
export interface Context<Needed extends Part = never> extends Workspace, Omit<Editing, "catalog"> {
  catalog: CatalogWith<Needed>;
  jobs: Jobs;
}

/** The ways to change a catalog. Each honours `dryRun` and makes one step in the journal. */
interface Writes {
  /** Gives the photos the same field values. */
  edit(label: string, photos: number[], fields: Partial<PhotoFields>): Promise<WriteResult>;
  /** Changes develop settings, fitting white balance to each photo. */
  develop(label: string, photos: number[], change: DevelopChange): Promise<WriteResult>;
  /** Any other change to cells. */
  write(label: string, plan: Plan | (() => Promise<Plan>)): Promise<WriteResult>;
  /**
   * For an action of the host whose new develop settings are known only afterwards. `skipped` are the photos that are
   * known to be left out.
   */
  observe(label: string, photos: number[], action: () => Promise<Skipped[]>, skipped?: Skipped[]): Promise<WriteResult>;
  /** For changes that have already happened. */
  record(label: string, changes: Change[], remarks?: Remarks): Promise<WriteResult>;
}

/** What the handler of a command with the effect "write" is given. */
export type WriteContext<Needed extends Part = never> = Context<Needed | "writer"> & Writes;

export function writesFor(editing: Editing): Writes {
  const { catalog } = editing;
  return {
    edit: (label, photos, fields) =>
      write(editing, label, { assignments: photos.flatMap((photo) => assignFields(photo, fields)) }),
    async develop(label, photos, change) {
      const { planDevelop } = await import("../catalog/develop_plan.ts");
      return write(editing, label, async () => planDevelop(await catalog.developStates(photos), change));
    },
    write: (label, plan) => write(editing, label, plan),
    observe: (label, photos, action, skipped) => observe(editing, label, photos, action, skipped),
    record: (label, changes, remarks) => record(editing, label, changes, remarks),
  };
}
