import { z } from "zod";
import { outputParams } from "../../develop/output_options.ts";

/** What an export preset holds. */
export const presetOptions = z.strictObject({ ...outputParams, naming: z.string().min(1).max(4096).optional() });

export type PresetOptions = z.output<typeof presetOptions>;
