import type { JSX } from "preact";
import { liveQuery } from "../link/live_query.ts";
import { command } from "../link/server.ts";
import { stored } from "../link/stored.ts";
import { selection } from "../state/selection.ts";
import { saveFor } from "../state/targets.ts";
import { ui } from "../state/window.ts";
import { Button, Choice } from "../widgets/buttons.tsx";
import { Field } from "../widgets/fields.tsx";
import { Labelled, Section } from "../widgets/sections.tsx";
import { counted, titled } from "../widgets/wording.ts";

/** What a preset takes the place of. An empty value leaves its option out. */
const CHOICES = {
  format: ["Format", { jpeg: "JPEG", png: "PNG", tiff: "TIFF", webp: "WebP", avif: "AVIF" }],
  longEdge: ["Long edge", { 0: "Full", 1080: "1080", 2048: "2048", 3000: "3000" }],
  aspect: ["Crop to", { "": "As it is", "1:1": "1:1", "4:5": "4:5", "3:2": "3:2", "16:9": "16:9" }],
  colorSpace: ["Colour space", { srgb: "sRGB", displayP3: "P3", adobeRgb: "Adobe RGB" }],
  sharpen: ["Sharpen for", { none: "None", screen: "Screen", matte: "Matte", glossy: "Glossy" }],
  metadata: ["Metadata", { all: "All but GPS", copyright: "Copyright", none: "None" }],
} as const;
const GALLERY = { "": "No", true: "Yes, with index.html" };

const DEFAULTS: Record<string, string> = {
  dir: "~/Pictures/Lighthand",
  naming: "{name}",
  preset: "",
  gallery: "",
  format: "jpeg",
  longEdge: "3000",
  aspect: "",
  colorSpace: "srgb",
  sharpen: "none",
  metadata: "all",
};

const chosen = stored<Record<string, string>>("export", {}, localStorage);
const option = (key: string): string => chosen.value[key] ?? DEFAULTS[key];
const choose = (key: string) => (value: string): void => void (chosen.value = { ...chosen.value, [key]: value });

// Listing them counts as writing a file, so it is asked only when the panel opens.
const presets = liveQuery(
  () => ui.panel.value === "export" || undefined,
  async () => (await command("export.presets")).presets,
  ui.panel,
);

/** A preset that has been deleted since it was chosen counts as none. Until the list is here, it is trusted. */
function usesPreset(): boolean {
  return presets.latest.value?.value.some(({ name }) => name === option("preset")) ?? option("preset") !== "";
}

function exportSelection(): void {
  const keys = ["dir", "naming", ...usesPreset() ? ["preset"] : Object.keys(CHOICES)];
  const options = Object.fromEntries(keys.filter(option).map((key) => [key, option(key)]));
  const gallery = Boolean(option("gallery"));
  saveFor([...selection.value], "app.export", { ...options, gallery }, { taskTitle: "Export" });
}

function Option({ id, name, options }: { id: string; name: string; options: Record<string, string> }): JSX.Element {
  return (
    <Labelled name={name}>
      <Choice widget={`export.${id}`} name={name} options={options} value={option(id)} onChange={choose(id)} />
    </Labelled>
  );
}

export function ExportPanel(): JSX.Element {
  const count = selection.value.size;
  const all = presets.latest.value?.value ?? [];
  const preset = all.find(({ name }) => name === option("preset"));
  return (
    <Section title="Export">
      {Object.entries({ dir: "Folder", naming: "File names" }).map(([key, name]) => (
        <Labelled key={key} name={name}>
          <Field
            widget={`export.${key}`}
            name={name}
            value={option(key)}
            onCommit={(text) => choose(key)(text.trim() || DEFAULTS[key])}
          />
        </Labelled>
      ))}
      <div class="wrapping">
        <Option
          id="preset"
          name="Preset"
          options={{ "": "My own", ...Object.fromEntries(all.map(({ name }) => [name, name])) }}
        />
      </div>
      {preset
        ? <p class="preset-options">{inWords(preset.options)}</p>
        : Object.entries(CHOICES).map(([id, [name, options]]) => <Option key={id} {...{ id, name, options }} />)}
      <Option id="gallery" name="A gallery for a client" options={GALLERY} />
      <Button widget="export.run" class="primary" disabled={count === 0} onClick={exportSelection}>
        {count === 0 ? "Select photos to export" : `Export ${counted(count, "photo")}`}
      </Button>
    </Section>
  );
}

function inWords(options: object): string {
  const words = Object.entries(options).map(([key, value]) => {
    if (key === "longEdge" && value === 0) return "Full size";
    return typeof value === "object" ? titled(key) : `${titled(key)} ${value}`;
  });
  return words.join(" · ");
}
