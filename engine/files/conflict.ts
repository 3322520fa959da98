/** What to do when an output file's name is taken. */
export const CONFLICTS = ["unique", "overwrite", "skip"] as const;
export type Conflict = (typeof CONFLICTS)[number];
