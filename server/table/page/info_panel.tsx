import type { JSX } from "preact";
import type { ResultOf } from "../../../engine/commands/registry.ts";
import { Histogram } from "./histogram.tsx";
import { useAnswer } from "./hooks.ts";
import { act, selection } from "./library.ts";
import { mark, MarkButtons, targets } from "./marks.tsx";
import { titled } from "./names.ts";
import { Button, Field, Section } from "./widgets.tsx";
import { ui } from "./window_state.ts";

const TEXTS = ["title", "caption", "creator", "copyright"] as const;

function exposure({ shutterSpeed, aperture, iso, focalLength }: ResultOf<"photo.inspect">["photos"][number]): string {
  const time = shutterSpeed && (shutterSpeed < 0.5 ? `1/${Math.round(1 / shutterSpeed)} s` : `${shutterSpeed} s`);
  return [time, aperture && `ƒ/${aperture}`, iso && `ISO ${iso}`, focalLength && `${focalLength} mm`].filter(Boolean)
    .join("  ·  ");
}

export function InfoPanel({ id }: { id: number }): JSX.Element | null {
  const photo = useAnswer("photo.inspect", { id })?.photos[0];
  if (!photo) return null;
  const many = ui.view.value === "grid" && selection.value.size > 1;
  const update = (fields: object): unknown => act("photo.update", { ...targets(), ...fields });
  const facts = [
    photo.captured?.replace("T", " "),
    photo.camera,
    photo.lens,
    exposure(photo),
    `${photo.width} × ${photo.height}`,
  ];
  return (
    <>
      {ui.view.value === "detail" && (
        <div class="pinned">
          <Histogram />
        </div>
      )}
      <Section title={many ? `${selection.value.size} photos` : "Photo"}>
        <p class="file-name" title={photo.path}>{photo.fileName}{photo.missing && " (missing)"}</p>
        {facts.filter(Boolean).map((fact) => <p key={fact} class="fact">{fact}</p>)}
        <MarkButtons widget="mark" verb="Set" marks={photo} onChange={mark} />
      </Section>
      <Section title="Description">
        {TEXTS.map((field) => (
          <label key={`${id} ${field}`} class="labelled">
            <span>{titled(field)}</span>
            <Field
              widget={`info.${field}`}
              name={titled(field)}
              multiline={field === "caption"}
              value={photo[field] ?? ""}
              onCommit={(text) => act("photo.update", { id, [field]: text })}
            />
          </label>
        ))}
      </Section>
      <Section title="Keywords">
        <div class="chips">
          {photo.keywords.map((keyword) => (
            <Button
              key={keyword}
              widget={`keyword.${keyword}`}
              name={`Remove ${keyword}`}
              onClick={() => update({ removeKeywords: [keyword] })}
            >
              {keyword} ×
            </Button>
          ))}
        </div>
        <Field
          widget="info.keywords"
          name="Add keywords"
          placeholder="Add: Trips > Rome, sunset"
          value=""
          onCommit={(text) => update({ addKeywords: text.split(",").filter((keyword) => keyword.trim()) })}
        />
      </Section>
    </>
  );
}
