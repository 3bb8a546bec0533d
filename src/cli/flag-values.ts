import { InvalidArgumentError } from 'commander';

/** A flag's value as a number. Its range is checked with the rest of the request. */
export function toNumber(value: string): number {
  if (!/^-?\d+(?:\.\d+)?$/.test(value.trim())) throw new InvalidArgumentError('It must be a number');
  return Number(value);
}

/** Gathers a flag that is given many times. */
export const collectRepeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** The same, where commas separate values too. */
export const collectCommaSeparated = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(','),
];
