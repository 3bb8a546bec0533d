import { readAsciidoc } from './asciidoc.ts';
import type { Line, Markup } from './line.ts';
import { readPlainText } from './plain.ts';
import { readRst } from './rst.ts';

const READERS = { rst: readRst, asciidoc: readAsciidoc, text: readPlainText };

/**
 * Tells a document's headings, prose and code apart, line by line. The full parsers of these formats are not used:
 * only these three roles are needed, with the exact offset of each line.
 */
export const readMarkup = (text: string, markup: Markup): Line[] => READERS[markup](text);
