// A catalog's columns have no types, so a damaged one can hold anything anywhere. Rows are checked as they are read.
import { z } from "zod";

/** A name such as "2024" may be stored as a number. */
export const text = z.union([z.string(), z.number().transform(String)]);
export const optionalText = text.nullable();
export const optionalNumber = z.number().nullable().catch(null);
