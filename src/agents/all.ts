import type { Agent } from './agent.ts';
import { aider } from './aider/agent.ts';
import { antigravity } from './antigravity/agent.ts';
import { claudeCode } from './claude-code/agent.ts';
import { cline } from './cline/agent.ts';
import { codex } from './codex/agent.ts';
import { copilot } from './copilot/agent.ts';
import { cursor } from './cursor/agent.ts';
import { dsh } from './dsh/agent.ts';
import { geminiCli } from './gemini-cli/agent.ts';
import { goose } from './goose/agent.ts';
import { kilo } from './kilo/agent.ts';
import { kimiCode } from './kimi-code/agent.ts';
import { kiro } from './kiro/agent.ts';
import { mimo } from './mimo/agent.ts';
import { ohMyPi } from './oh-my-pi/agent.ts';
import { opencode } from './opencode/agent.ts';
import { pi } from './pi/agent.ts';
import { qwenCode } from './qwen-code/agent.ts';

/** Every agent. Where two keep the same text, the earlier one here speaks for both. MiMo imports the others' history. */
export const AGENTS = [
  claudeCode,
  codex,
  opencode,
  kilo,
  dsh,
  mimo,
  geminiCli,
  qwenCode,
  copilot,
  pi,
  cursor,
  cline,
  aider,
  antigravity,
  kiro,
  kimiCode,
  goose,
  ohMyPi,
];

type KnownAgent = (typeof AGENTS)[number];

/** Every agent, in an order that is only for show. A new agent needs no place in these. */
const startingWith = (...first: KnownAgent[]): KnownAgent[] => [...new Set([...first, ...AGENTS])];
export const AGENTS_IN_ANSWERS = startingWith(kilo, mimo, dsh);
export const AGENTS_IN_PLANS = startingWith(
  claudeCode,
  codex,
  opencode,
  kilo,
  geminiCli,
  qwenCode,
  copilot,
  cursor,
  mimo,
);

/** The agent behind a source, if it is an agent's. */
export const findAgent = (source: string): Agent | undefined => AGENTS.find(({ name }) => name === source);
