import { commands as collection } from "./collection.ts";
import type { Command } from "../runtime/command.ts";
import { commands as crop } from "./crop.ts";
import { commands as contactSheet } from "./contact_sheet.ts";
import { commands as cull } from "./cull.ts";
import { commands as develop } from "./develop.ts";
import { commands as edit } from "./edit.ts";
import { commands as exporting } from "./export.ts";
import { commands as files } from "./files.ts";
import { commands as geotag } from "./geotag.ts";
import { commands as importing } from "./import.ts";
import { commands as index } from "./index.ts";
import { commands as job } from "./job.ts";
import { commands as auto } from "./auto.ts";
import { commands as keyword } from "./keyword.ts";
import { commands as mask } from "./mask.ts";
import { commands as spot } from "./spot.ts";
import { commands as measure } from "./measure.ts";
import { commands as people } from "./people.ts";
import { commands as photo } from "./photo.ts";
import { commands as picture } from "./picture.ts";
import { commands as preset } from "./preset.ts";
import { commands as query } from "./query.ts";
import { commands as sidecar } from "./sidecar.ts";
import { commands as snapshot } from "./snapshot.ts";
import { commands as stack } from "./stack.ts";
import { commands as style } from "./style.ts";
import { commands as update } from "./update.ts";
import { commands as view } from "./view.ts";

const SUBJECTS = [
  view,
  query,
  photo,
  update,
  geotag,
  stack,
  keyword,
  collection,
  develop,
  crop,
  picture,
  contactSheet,
  measure,
  auto,
  style,
  mask,
  spot,
  preset,
  snapshot,
  importing,
  exporting,
  files,
  sidecar,
  index,
  cull,
  people,
  edit,
  job,
];

/** Every command that is written over `Catalog`. The bridge and the light table add their own. */
export const ENGINE_COMMANDS: readonly Command[] = SUBJECTS.flat();

type EngineCommand = (typeof SUBJECTS)[number][number];

type Results = { [Each in EngineCommand as Each["id"]]: Awaited<ReturnType<Each["run"]>> };

export type CommandId = keyof Results;

/** What a command answers, such as `ResultOf<"develop.get">`. It is the type that the handler returns. */
export type ResultOf<Id extends CommandId> = Results[Id];
