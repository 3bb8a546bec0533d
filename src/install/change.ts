export { INSTALLER_MARK as MARK } from '../contract/marks.ts';

/** One item that a list in a JSON file is to hold. `keys` lead from the top of the file to the list. */
export interface ListItem {
  keys: string[];
  item: unknown;
}

/** What the installer wants of one file or folder. */
export type Change = { path: string; purpose: string } & (
  | { kind: 'skill'; files: Map<string, Buffer> }
  | { kind: 'file'; content: string }
  | { kind: 'json'; items: ListItem[]; seed?: string }
  | { kind: 'line'; line: string }
  | { kind: 'personal' }
);

export type ChangeOf<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>;
