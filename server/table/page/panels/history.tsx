import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Left } from "../../../../engine/catalog/journal.ts";
import type { ResultOf } from "../../../../engine/commands/registry.ts";
import { liveQuery } from "../link/live_query.ts";
import { changesAfter, save } from "../link/outbox.ts";
import { command } from "../link/server.ts";
import { allPages } from "../state/library.ts";
import { useRow } from "../state/rows.ts";
import { Button } from "../widgets/buttons.tsx";
import { Section } from "../widgets/sections.tsx";
import { counted, leftInWords, stepName } from "../widgets/wording.ts";

type Step = NonNullable<ResultOf<"edit.history">["steps"]>[number];

const STEPS_AT_ONCE = 50;

const wanted = signal(STEPS_AT_ONCE);
const history = liveQuery(
  () => wanted.value,
  (most) => allPages(async (page) => (await command("edit.history", page)).steps ?? [], most),
);

export function History(): JSX.Element {
  const { value: steps = [], asOf = 0 } = history.latest.value ?? {};
  const underWay = new Set(changesAfter(asOf).map(({ params }) => params.step));
  return (
    <div class="history">
      <Section title="History">
        <ol>{steps.map((step) => <HistoryStep key={step.step} step={step} busy={underWay.has(step.step)} />)}</ol>
        {steps.length >= wanted.value && (
          <Button widget="history.more" class="more" onClick={() => wanted.value *= 2}>Show earlier steps</Button>
        )}
      </Section>
    </div>
  );
}

function when(at: string): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : { day: "numeric", month: "short" } as const;
  return new Date(at).toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}

function HistoryStep({ step: shown, busy }: { step: Step; busy: boolean }): JSX.Element {
  const { step, label, actor, client, at, state, changed, firstPhoto, left = [], leftTotal = 0 } = shown;
  const verb = state === "done" ? "Undo" : "Redo";
  const name = useRow(firstPhoto)?.fileName;
  const photos = !name ? counted(changed, "photo") : changed > 1 ? `${name} and ${changed - 1} more` : name;
  const elsewhere = client && client !== "light table" ? ` in ${client}` : "";
  return (
    <li class={`${actor} ${state}`}>
      <div>
        <p>{stepName(label)}</p>
        {firstPhoto !== undefined && <small>{photos}</small>}
        <small>
          <b>{actor === "agent" ? client ?? "Agent" : `You${elsewhere}`}</b> · {when(at)}
        </small>
      </div>
      {/* The key makes Redo a new button, so that no second Enter on Undo reaches it. */}
      <Button
        key={verb}
        widget={`history.${step}`}
        name={`${verb} ${stepName(label)}`}
        disabled={busy}
        onClick={() => save(verb === "Undo" ? "edit.undo" : "edit.redo", { step })}
      >
        {verb}
      </Button>
      {left.length > 0 && (
        <div class="left">
          {left.map((item, index) => <LeftAlone key={index} item={item} />)}
          {leftTotal > left.length && <small>and {leftTotal - left.length} more</small>}
        </div>
      )}
    </li>
  );
}

function LeftAlone({ item }: { item: Left }): JSX.Element {
  const name = useRow(item.id)?.fileName;
  return <small>Left alone{name && ` in ${name}`}. {leftInWords(item)}</small>;
}
