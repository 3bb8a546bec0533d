/** The day of a moment in the user's time zone, as `2026-03-04`. */
export function localDay(moment: string | number): string {
  const date = new Date(moment);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part, at) => String(part).padStart(at === 0 ? 4 : 2, '0')).join('-');
}

/**
 * The day of a date that may have been written without a time. Such a date is kept as midnight UTC, and it names the
 * same day in every zone.
 */
export const writtenDay = (iso: string): string => (iso.endsWith('T00:00:00.000Z') ? iso.slice(0, 10) : localDay(iso));

/** The same moment to the minute, as `2026-03-04 09:05`. */
export const localMinute = (moment: string): string =>
  `${localDay(moment)} ${new Date(moment).toTimeString().slice(0, 5)}`;
