import { basename, dirname, extname } from 'node:path';
import type { Markup } from '../../text/markup.ts';

type Format = Markup | 'markdown' | 'mdx';

const FORMATS: Record<string, Format> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.mdx': 'mdx',
  '.rst': 'rst',
  '.rest': 'rst',
  '.adoc': 'asciidoc',
  '.asciidoc': 'asciidoc',
  '.txt': 'text',
  '.text': 'text',
};

/** The format of a document by its extension, if it is one that can be read. */
export const detectFormat = (path: string): Format | undefined => FORMATS[extname(path).toLowerCase()];

export const isMarkdown = (name: string): boolean => /\.(?:md|markdown)$/i.test(name);

/** The format of a document, unless it is Markdown or MDX, which is read as Markdown is. */
export function detectMarkup(path: string): Markup | undefined {
  const format = detectFormat(path);
  return format === 'markdown' || format === 'mdx' ? undefined : format;
}

/** A path without the extension of a document. */
const withoutExtension = (path: string): string => (detectFormat(path) ? path.slice(0, -extname(path).length) : path);

/** Whether a document is the page that stands for its folder. */
export const isFolderPage = (path: string): boolean => /^_?(?:readme|index)$/i.test(withoutExtension(basename(path)));

/**
 * What a file shares with the links to it. A link may leave out the extension or name the published page, and
 * `0007-solr/README.md` goes by its folder.
 */
export function linkKey(path: string): string {
  const page = path.toLowerCase().replace(/\.html$/, '');
  return isFolderPage(page) ? dirname(page) : withoutExtension(page);
}
