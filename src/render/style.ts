export type Paint = (text: string) => string;

export interface Style {
  bold: Paint;
  dim: Paint;
  match: Paint;
  bad: Paint;
}

const unpainted: Paint = (text) => text;
const painted =
  (code: string): Paint =>
  (text) =>
    `\x1b[${code}m${text}\x1b[0m`;

export const PLAIN: Style = { bold: unpainted, dim: unpainted, match: unpainted, bad: unpainted };
export const COLOURED: Style = { bold: painted('1'), dim: painted('2'), match: painted('1;33'), bad: painted('31') };
