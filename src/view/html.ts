import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { OutKind } from '../commands/out-file.ts';
import { PAGE_NAME } from '../index/cache/folders.ts';
import type { PageData } from './types.ts';

export const PAGE_FILE: OutKind = {
  noun: 'page',
  name: PAGE_NAME,
  opening: '<!doctype html>\n<!-- Written by recall view, of memory-recall. -->\n',
};

const readBuilt = (name: string): string => readFileSync(new URL(`../../dist/recall/${name}`, import.meta.url), 'utf8');
const hashOf = (code: string): string => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;

/** The whole page. Its policy lets only its own script and style run, and lets nothing be fetched. */
export function toHtml(data: PageData): string {
  const [script, style] = [readBuilt('page.js'), readBuilt('page.css')];
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'`;
  return `${PAGE_FILE.opening}<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Memory</title>
<style>${style}</style>
<body>
<noscript>This page needs JavaScript. It loads nothing from the network.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}
