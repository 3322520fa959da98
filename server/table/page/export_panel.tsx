import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { act, selected, selection } from "./library.ts";
import { Button, Choice, Field, Section } from "./widgets.tsx";
import { message } from "./window_state.ts";

const CHOICES = {
  format: ["Format", { jpeg: "JPEG", png: "PNG", tiff: "TIFF", webp: "WebP", avif: "AVIF" }],
  longEdge: ["Long edge", { 0: "Full", 1080: "1080", 2048: "2048", 3000: "3000" }],
  colorSpace: ["Colour space", { srgb: "sRGB", displayP3: "P3", adobeRgb: "Adobe RGB" }],
  sharpen: ["Sharpen for", { none: "None", screen: "Screen", matte: "Matte", glossy: "Glossy" }],
  metadata: ["Metadata", { all: "All but GPS", copyright: "Copyright", none: "None" }],
} as const;
const FIELDS = { dir: "Folder", naming: "File names" };

const options = signal<Record<string, string>>({
  dir: "~/Pictures/Lighthand",
  naming: "{name}",
  format: "jpeg",
  longEdge: "3000",
  colorSpace: "srgb",
  sharpen: "none",
  metadata: "all",
});
const exporting = signal(false);

async function exportSelection(): Promise<void> {
  exporting.value = true;
  const result = await act("app.export", { ...selected(), ...options.value });
  exporting.value = false;
  if (!result) return;
  const [failure] = result.failed;
  const text = `Exported ${result.filesTotal ?? result.files.length} to ${options.value.dir}.`;
  message.value = failure
    ? { text: `${text} ${result.failedTotal ?? result.failed.length} failed: ${failure.reason}`, error: true }
    : { text };
}

export function ExportPanel(): JSX.Element {
  const choose = (key: string) => (value: string): void => void (options.value = { ...options.value, [key]: value });
  const count = selection.value.size;
  return (
    <Section title="Export">
      {Object.entries(FIELDS).map(([key, name]) => (
        <label key={key} class="labelled">
          <span>{name}</span>
          <Field widget={`export.${key}`} name={name} value={options.value[key]} onCommit={choose(key)} />
        </label>
      ))}
      {Object.entries(CHOICES).map(([key, [name, choices]]) => (
        <div key={key} class="labelled">
          <span>{name}</span>
          <Choice
            widget={`export.${key}`}
            name={name}
            options={choices}
            value={options.value[key]}
            onChange={choose(key)}
          />
        </div>
      ))}
      <Button widget="export.run" class="primary" disabled={exporting.value || count === 0} onClick={exportSelection}>
        {exporting.value ? "Exporting…" : `Export ${count} ${count === 1 ? "photo" : "photos"}`}
      </Button>
    </Section>
  );
}
