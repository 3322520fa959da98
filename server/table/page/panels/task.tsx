// Long work: its progress, and then its report.
import type { ComponentChildren, JSX } from "preact";
import type { Skipped } from "../../../../engine/catalog/plan.ts";
import type { WriteResult } from "../../../../engine/catalog/write_result.ts";
import type { ResultOf } from "../../../../engine/commands/registry.ts";
import type { TaskReport } from "../../messages.ts";
import { cancelTask, dismissTask } from "../link/tasks.ts";
import { useRow } from "../state/rows.ts";
import { Button } from "../widgets/buttons.tsx";
import { counted, forPeople } from "../widgets/wording.ts";

export function Task({ task }: { task: TaskReport }): JSX.Element {
  const { key, title, state, done, total, message, folder } = task;
  return (
    <div class={`task ${state}`} role="status">
      <div class="report">
        {state === "running" && (
          <>
            <p>{title}{total > 0 && `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`}</p>
            {message && <small>{message}</small>}
            <progress aria-label={title} max={total || undefined} value={total ? done : undefined} />
          </>
        )}
        {state === "cancelled" && (
          <p>{title} was cancelled.{folder && ` The files that were finished are in ${folder}`}</p>
        )}
        {state === "failed" && <p>{title} failed. {forPeople(task.error!)}</p>}
        {state === "done" && <Outcome task={task} />}
      </div>
      {state === "running"
        ? <Button key="cancel" widget="task.cancel" onClick={() => cancelTask(key)}>Cancel</Button>
        : (
          <Button key="dismiss" widget="task.dismiss" name="Dismiss the report" onClick={() => dismissTask(key)}>
            ×
          </Button>
        )}
    </div>
  );
}

function Outcome({ task: { command, title, result, folder } }: { task: TaskReport }): JSX.Element {
  const { changed, skipped, warnings } = result as WriteResult;
  return (
    <>
      {command === "app.export"
        ? <Exported result={result as ResultOf<"app.export">} folder={folder!} />
        : command === "library.import"
        ? <Imported result={result as ImportResult} />
        : <p>{title} changed {counted(changed, "photo")}.</p>}
      <List title="Left out" items={skipped}>{(photo) => <Reason {...photo} />}</List>
      {warnings?.map((warning) => <small key={warning}>{forPeople(warning)}</small>)}
    </>
  );
}

function Exported({ result, folder }: { result: ResultOf<"app.export">; folder: string }): JSX.Element {
  const { files, filesTotal = files.length, failed, failedTotal, renamed, renamedTotal, gallery } = result;
  return (
    <>
      <p>Exported {counted(filesTotal, "photo")} to {folder}</p>
      {gallery && <small>The gallery is {gallery}</small>}
      <List title="Failed" items={failed} total={failedTotal}>{(photo) => <Reason {...photo} />}</List>
      <List title="Given a new name, since theirs was taken" items={renamed} total={renamedTotal}>
        {({ wanted, path }) => `${wanted} became ${path.split(/[/\\]/).at(-1)}`}
      </List>
    </>
  );
}

interface ImportResult {
  imported: number;
  duplicates: number;
  failed?: { path: string; reason: string }[];
  failedTotal?: number;
}

function Imported({ result: { imported, duplicates, failed, failedTotal } }: { result: ImportResult }): JSX.Element {
  return (
    <>
      <p>
        Imported {counted(imported, "photo")}.
        {duplicates > 0 && ` The library already had ${duplicates.toLocaleString("en")}.`}
      </p>
      <List title="Failed" items={failed} total={failedTotal}>{({ path, reason }) => `${path}: ${reason}`}</List>
    </>
  );
}

function Reason({ id, reason }: Skipped): JSX.Element {
  return <span>{useRow(id)?.fileName}: {forPeople(reason)}</span>;
}

interface ListProps<Item> {
  title: string;
  items?: Item[];
  /** How many there were, if not all are listed. */
  total?: number;
  children(item: Item): ComponentChildren;
}

function List<Item>({ title, items = [], total = items.length, children }: ListProps<Item>): JSX.Element | null {
  if (items.length === 0) return null;
  return (
    <>
      <h4>{title} ({total.toLocaleString("en")})</h4>
      <ul>
        {items.map((item, index) => <li key={index}>{children(item)}</li>)}
        {total > items.length && <li>and {(total - items.length).toLocaleString("en")} more</li>}
      </ul>
    </>
  );
}
