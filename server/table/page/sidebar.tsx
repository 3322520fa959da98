import type { JSX } from "preact";
import { act, collections, history, openView, selected, sets, state, type Step } from "./library.ts";
import { Button, Field, Section } from "./widgets.tsx";
import { show, ui } from "./window_state.ts";

function open(collection?: string): void {
  show({ set: null, view: "grid" });
  openView({ collection, folder: undefined });
}

function openSet(set: string): void {
  show({ set, view: "grid" });
  openView({ collection: undefined, folder: undefined });
}

/** A set's origin is often a filter, as JSON. */
function readable(origin: string): string {
  return origin === "{}" ? "all photos" : origin.replace(/[{}"[\]]/g, "").replace(/[:,]/g, "$& ");
}

function Place(
  props: { widget: string; text: string; count?: number; depth?: number; open: boolean; onOpen(): void },
): JSX.Element {
  return (
    <Button widget={props.widget} class="place" pressed={props.open} onClick={props.onOpen}>
      <span style={{ paddingLeft: `${12 * (props.depth ?? 0)}px` }}>{props.text}</span>
      <small>{props.count?.toLocaleString("en")}</small>
    </Button>
  );
}

export function Sidebar(): JSX.Element {
  const { collection, folder, counts } = state.value;
  const isOpen = (path?: string): boolean => !ui.set.value && !folder && collection === path;
  return (
    <nav class="sidebar" aria-label="Library">
      <div class="places">
        <Section title="Library">
          <Place
            widget="source.all"
            text="All photos"
            count={counts.photos}
            open={isOpen()}
            onOpen={() => open()}
          />
          {collections.value.map(({ name, path, type, count }) => (
            <Place
              key={path}
              widget={`collection.${path}`}
              text={type === "smart" ? `${name} ✦` : name}
              count={count}
              depth={path.split(" > ").length - 1}
              open={isOpen(path)}
              onOpen={() => open(path)}
            />
          ))}
          <Field
            widget="collection.add"
            name="Add the selection to a collection"
            placeholder="Add selection to…"
            value=""
            onCommit={(name) => act("collection.manage", { action: "add", name, ...selected() })}
          />
        </Section>
        {sets.value.length > 0 && (
          <Section title="Result sets">
            {sets.value.map(({ set, total, origin }) => (
              <Place
                key={set}
                widget={`set.${set}`}
                text={`${set} · ${readable(origin)}`}
                count={total}
                open={ui.set.value === set}
                onOpen={() => openSet(set)}
              />
            ))}
          </Section>
        )}
      </div>
      <div class="history">
        <Section title="History">
          <ol>{history.value.map((step) => <HistoryStep key={step.step} step={step} />)}</ol>
        </Section>
      </div>
    </nav>
  );
}

function HistoryStep({ step: { step, label, actor, at, state, changed } }: { step: Step }): JSX.Element {
  const verb = state === "done" ? "Undo" : "Redo";
  const time = new Date(at).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  return (
    <li class={`${actor} ${state}`}>
      <div>
        <p title={label}>{label}</p>
        <small>
          <b>{actor === "agent" ? "Agent" : "You"}</b> · {time}
          {changed > 1 && ` · ${changed} photos`}
        </small>
      </div>
      <Button
        widget={`history.${step}`}
        name={`${verb} ${label}`}
        onClick={() => act(verb === "Undo" ? "edit.undo" : "edit.redo", { step })}
      >
        {verb}
      </Button>
    </li>
  );
}
