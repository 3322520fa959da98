import { z } from "zod";

export const pluginInfoSchema = z.object({
  version: z.string(),
  lightroom: z.string(),
  /** When the plug-in's loop started. This identifies the loop; after a reload, only the newest one is served. */
  startedAt: z.number(),
  /** The catalog's path. Missing while a dialog keeps the plug-in from asking. */
  catalog: z.string().optional(),
  doorbell: z.int().min(1).max(65535).optional(),
  readOnly: z.boolean(),
  developer: z.boolean(),
  warningAccepted: z.number().optional(),
  tokenHash: z.string().regex(/^[0-9a-f]{64}$/).optional().catch(undefined),
  newToken: z.boolean().optional(),
});

/** What a plug-in says of itself when it registers. */
export type PluginInfo = z.output<typeof pluginInfoSchema>;
