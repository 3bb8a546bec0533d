// Makes the table of agents in docs/sources.md from their descriptors. `npm run docs:agents` writes it.
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { type Agent, agentHome } from '../src/agents/agent.ts';
import { AGENTS } from '../src/agents/all.ts';

const PAGE = 'docs/sources.md';
const HEADING = '| Agent | Source | Read | Home | Variables that move its files | Checked against |';

function rowOf({ title, name, holds, home, variables = [], checkedAgainst }: Agent): string {
  const usual = relative(homedir(), agentHome(home, { home: homedir(), variables: {} })).replaceAll(sep, '/');
  const moving = [home.variable ?? [], variables].flat().map((variable) => `\`${variable}\``);
  return `| ${title} | [\`${name}\`](#${name}) | ${holds} | \`~/${usual}\` | ${moving.join(', ')} | ${checkedAgainst} |`;
}

/** The text of the page, with the table that follows its heading row made anew. */
export function withAgentsTable(page: string): string {
  const start = page.indexOf(HEADING);
  if (start < 0) throw new Error(`${PAGE} lacks the row ${HEADING}`);
  const table = [HEADING, '|---|---|---|---|---|---|', ...AGENTS.map(rowOf)].join('\n');
  return page.slice(0, start) + table + page.slice(page.indexOf('\n\n', start));
}

if (process.argv.includes('--write')) writeFileSync(PAGE, withAgentsTable(readFileSync(PAGE, 'utf8')));
