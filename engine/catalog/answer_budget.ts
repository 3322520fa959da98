/** Lists in an answer stop here, so that a write to 100,000 photos still fits a model's budget. */
export const LISTED = 100;

/** About 10,000 tokens of JSON. */
export const ANSWER_CHARACTERS = 30_000;

/** The leading items whose JSON fits the room, and always the first. */
export function fitting<T>(items: T[], room: number = ANSWER_CHARACTERS): T[] {
  let used = 0;
  const over = items.findIndex((item) => {
    used += JSON.stringify(item).length + 1;
    return used > room;
  });
  return over < 0 ? items : items.slice(0, Math.max(1, over));
}

/** As much of a list as an answer holds. */
export function shortened<T>(items: T[], room?: number): T[] {
  return fitting(items.slice(0, LISTED), room);
}
