export type Paint = (text: string) => string;

export interface Style {
  bold: Paint;
  dim: Paint;
  match: Paint;
  bad: Paint;
}

const unpainted: Paint = (text) => text;
const makePaint =
  (code: string): Paint =>
  (text) =>
    `\x1b[${code}m${text}\x1b[0m`;

export const PLAIN: Style = { bold: unpainted, dim: unpainted, match: unpainted, bad: unpainted };
export const COLOURED: Style = {
  bold: makePaint('1'),
  dim: makePaint('2'),
  match: makePaint('1;33'),
  bad: makePaint('31'),
};
