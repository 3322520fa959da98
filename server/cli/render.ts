import { z } from "zod";
import { parseArguments } from "../../engine/commands/arguments.ts";
import { Darkroom } from "../../engine/develop/darkroom.ts";
import { checkOutput, outputParams } from "../../engine/develop/output_options.ts";
import { lighthandHome, userPath } from "../../engine/home.ts";
import { inodeOf, sameFile } from "../../engine/library/disk.ts";
import { formatOfPath } from "../../engine/library/export/target.ts";
import { CONFLICTS, OutputPlaces } from "../../engine/library/output_file.ts";
import { chooseSettings, pairOf, type SettingsChoice } from "./render_settings.ts";
import { UsageError } from "./usage.ts";

export interface RenderOptions extends SettingsChoice {
  output: string;
  size?: string;
  opt: string[];
}

const optionsSchema = z.strictObject({ ...outputParams, conflict: z.enum(CONFLICTS).default("overwrite") });
const SIZES = ["longEdge", "shortEdge", "width", "height", "megapixels", "percent"];

/** `lighthand render`: develops one photo into one file, with no library. */
export async function render(input: string, choice: RenderOptions): Promise<number> {
  const [source, target] = [userPath(input), userPath(choice.output)];
  const { conflict, watermark, ...asked } = exportOptions(choice);
  const options = checkOutput({
    ...asked,
    format: formatOfPath(target, asked.format, source),
    watermark: watermark?.image ? { ...watermark, image: userPath(watermark.image) } : watermark,
  });
  // An exported original has the photo's name, size and date, and replacing it by the same bytes loses nothing.
  const isSource = (path: string): boolean =>
    sameFile(path, source) && (options.format !== "original" || inodeOf(path) === inodeOf(source));
  if (isSource(target)) {
    throw new Error(`${target} is the photo itself, or has its name, size and date, so it is never replaced.`);
  }

  const darkroom = new Darkroom({ home: lighthandHome() });
  try {
    // The workers start while this thread loads the XMP reader.
    if (options.format !== "original" && options.format !== "dng") darkroom.warmUp();
    const [{ readPhotoFile }, { FolderNames }, { produceFile }] = await Promise.all([
      import("../../engine/library/photo_file.ts"),
      import("../../engine/library/folder_names.ts"),
      import("../../engine/library/export/produce_file.ts"),
    ]);
    const file = await readPhotoFile(source, new FolderNames());
    if (file.faults.length > 0) throw new Error(`${file.faults.join(" ")} Repair it, or move it away.`);
    const { settings, warnings } = await chooseSettings(file, choice);
    for (const warning of [...file.warnings, ...warnings]) console.error(`lighthand: ${warning}`);

    const originalsAmong = (paths: string[]): Promise<string[]> => Promise.resolve(paths.filter(isSource));
    const places = new OutputPlaces({ originalsAmong }, conflict);
    const place = await places.choose(target, options.format === "original" ? "short" : undefined);
    const made = place && await produceFile(darkroom, file, { ...file.metadata, settings }, options);
    const written = made && await places.write(place, made.content, made.xmp);
    if (!written) console.error(`lighthand: ${target} already exists, and was left as it is.`);
    else {console.log(
        JSON.stringify({ ...written, width: made.width, height: made.height, bytes: Deno.statSync(written.path).size }),
      );}
    return 0;
  } finally {
    darkroom.close();
  }
}

function exportOptions({ opt, size }: RenderOptions): z.output<typeof optionsSchema> {
  const given: Record<string, unknown> = {};
  for (const [key, value] of opt.map((pair) => pairOf("--opt", pair))) {
    const [name, field] = key.split(".");
    given[name] = field ? { ...given[name] as object, [field]: value } : value;
  }
  const sized = SIZES.find((name) => name in given);
  if (size !== undefined && !/^\d+$/.test(size)) {
    throw new UsageError(`--size must be a whole number of pixels, but is "${size}".`);
  }
  if (size !== undefined && sized) throw new UsageError(`Give one size, not --size with --opt ${sized}.`);
  return parseArguments("--opt", optionsSchema, sized ? given : { ...given, longEdge: Number(size ?? 0) });
}
