import type { JSX } from "preact";
import type { ResultOf } from "../../../../engine/commands/registry.ts";
import { PhotoActions, Presets } from "../develop/photo_actions.tsx";
import { liveQuery } from "../link/live_query.ts";
import { command } from "../link/server.ts";
import { Histogram } from "../picture/histogram.tsx";
import { description, textFields } from "../state/description.ts";
import { useRow } from "../state/rows.ts";
import { active } from "../state/selection.ts";
import { mark, saveFor, targets } from "../state/targets.ts";
import { ui } from "../state/window.ts";
import { Button } from "../widgets/buttons.tsx";
import { Entry, Field } from "../widgets/fields.tsx";
import { MarkButtons } from "../widgets/marks.tsx";
import { Fold, Labelled, Section } from "../widgets/sections.tsx";
import { counted, titled } from "../widgets/wording.ts";
import { Scope } from "./scope.tsx";

type Details = ResultOf<"photo.inspect">["photos"][number];

const MAIN_TEXTS = ["title", "caption", "creator", "copyright"];
const LONG_TEXTS = ["caption", "altText", "extendedDescription", "instructions", "usageTerms", "creatorAddress"];

const details = liveQuery(
  () => ui.panel.value === "info" ? active.value : undefined,
  async (id) => (await command("photo.inspect", { id })).photos[0],
);

function factsOf({ captured, camera, lens, shutterSpeed, aperture, iso, focalLength, ...file }: Details): string[] {
  const time = shutterSpeed && (shutterSpeed < 0.5 ? `1/${Math.round(1 / shutterSpeed)} s` : `${shutterSpeed} s`);
  const exposure = [time, aperture && `ƒ/${aperture}`, iso && `ISO ${iso}`, focalLength && `${focalLength} mm`];
  const joined = (parts: unknown[]): string => parts.filter(Boolean).join(" · ");
  return [
    joined([captured?.replace("T", " "), `${file.width} × ${file.height}`]),
    joined([camera, lens]),
    joined(exposure),
  ];
}

/** Its fields are there before their values are, so that no click on one misses and no typing runs as shortcuts. */
export function InfoPanel(): JSX.Element {
  const row = useRow(active.value);
  const photo = details.current.value?.value;
  const count = targets.value.length;
  const forAll = count > 1 ? ` of all ${counted(count, "photo")}` : "";
  return (
    <div data-describes>
      {ui.view.value === "detail" && (
        <div class="pinned">
          <Histogram />
        </div>
      )}
      <Section title={count > 1 ? counted(count, "photo") : "Photo"}>
        <p class="file-name" title={photo?.path}>
          {row?.fileName}
          {photo?.missing && " (missing)"}
          {count > 1 && ` and ${(count - 1).toLocaleString("en")} more`}
        </p>
        <div class="facts">{photo && factsOf(photo).map((fact) => fact && <p key={fact}>{fact}</p>)}</div>
        <Scope changes="Marks and text" />
        <MarkButtons widget="mark" verb="Set" marks={row ?? {}} onChange={mark} />
      </Section>
      <Section title={`Description${forAll}`}>
        {MAIN_TEXTS.map((field) => <Text key={field} field={field} />)}
      </Section>
      <Section title={`Keywords${forAll}`}>
        <Keywords />
      </Section>
      <Memberships />
      <Fold section="moreFields">
        {textFields.value.filter((field) => !MAIN_TEXTS.includes(field)).map((it) => <Text key={it} field={it} />)}
      </Fold>
      {ui.view.value === "grid" && (
        <>
          <Section title={`Edit${forAll}`}>
            <PhotoActions />
          </Section>
          <Presets />
        </>
      )}
    </div>
  );
}

function Text({ field }: { field: string }): JSX.Element {
  const ids = targets.value;
  const value = description.value.texts[field];
  return (
    <Labelled name={titled(field)}>
      <Field
        widget={`info.${field}`}
        name={titled(field)}
        subject={`${ids.length} ${ids[0]} ${ids.at(-1)}`}
        multiline={LONG_TEXTS.includes(field)}
        placeholder={value === null ? "Differs between the photos" : undefined}
        value={value ?? ""}
        onCommit={(text, typed) => saveFor(ids, "photo.update", { [field]: text }, { typed })}
      />
    </Labelled>
  );
}

interface ChipsProps {
  widget: string;
  /** Each name with whether all of the photos have it. */
  items: Record<string, boolean>;
  onRemove(name: string): void;
}

function Chips({ widget, items, onRemove }: ChipsProps): JSX.Element {
  return (
    <div class="chips">
      {Object.entries(items).map(([name, onAll]) => (
        <Button
          key={name}
          widget={`${widget}.${name}`}
          name={`Remove ${name}`}
          onClick={() => onRemove(name)}
        >
          {onAll ? name : `${name} (some)`} ×
        </Button>
      ))}
    </div>
  );
}

function Keywords(): JSX.Element {
  const split = (text: string): string[] => text.split(/[,;，、]/).map((keyword) => keyword.trim()).filter(Boolean);
  return (
    <>
      <Entry
        widget="info.keywords"
        name="Add keywords"
        placeholder="Add: Trips > Rome, sunset"
        action="Add"
        onEnter={(text, typed) => saveFor(targets.value, "photo.update", { addKeywords: split(text) }, { typed })}
      />
      <Chips
        widget="keyword"
        items={description.value.keywords}
        onRemove={(keyword) => saveFor(targets.value, "photo.update", { removeKeywords: [keyword] })}
      />
    </>
  );
}

function Memberships(): JSX.Element | null {
  const { collections } = description.value;
  if (Object.keys(collections).length === 0) return null;
  const remove = (name: string): unknown => saveFor(targets.value, "collection.manage", { action: "remove", name });
  return (
    <Section title="In collections">
      <Chips widget="member" items={collections} onRemove={remove} />
    </Section>
  );
}
