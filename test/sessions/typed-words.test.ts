import assert from 'node:assert/strict';
import { test } from 'node:test';
import { typedWords } from '../../src/sessions/typed-words.ts';

const ASKED = 'raise the retry limit';

test('a block that is put around a prompt is left out, whatever it is called', () => {
  for (const prompt of [
    `<system_instruction>\nWork in the workspace.\n</system_instruction>\n\n${ASKED}`,
    `<system_instruction>Be brief.</system_instruction> ${ASKED}`,
    `<ide_opened_file>src/a.ts</ide_opened_file> ${ASKED}`,
    `<acme-preamble version="2">Be brief</acme-preamble>${ASKED}`,
    `<acme>\nYou are inside Acme.\n</acme>\r\n${ASKED}`,
    `${ASKED}\n<open_tabs>\na.ts\n</open_tabs>\n<git_state branch="main"/>`,
    `<file name="/shop/a.html">\n<div>Error: none</div>\n</file>\n${ASKED}`,
    `${ASKED}\n<context ref="file:///shop/a.ts">\nconst a = 1;\n</context>`,
    `[SYSTEM NOTE]\nBe brief.\n[/SYSTEM NOTE]\n${ASKED}`,
    `<open_tabs>a.ts</open_tabs>\n<user_request>\n${ASKED}\n</user_request>`,
    `# Files mentioned by the user:\n\n## a.ts: /shop/a.ts\n\n## My request:\n${ASKED}`,
    `<acme_browser>\nOne tab.\n</acme_browser>\n# Context from my IDE setup:\n\n## My request for Codex:\n${ASKED}`,
    `${ASKED}\nMEMORY RECALL RULE: Open drafts.\nMEMORY RECALL RULE: Use <b> tags.`,
    `MEMORY RECALL BRIEF: 3 sessions.\n- "A title"\n\n${ASKED}`,
  ]) {
    assert.equal(typedWords(prompt), ASKED, prompt);
  }
  assert.equal(typedWords('<job-finished>\n<id>4</id>\n</job-finished>'), '');
});

test('markup that the person typed or pasted stays', () => {
  for (const prompt of [
    'why is <system-reminder>Be brief.</system-reminder> in my log?',
    '<retry_limit>3</retry_limit> is ignored by the parser',
    'change it to <retry_limit>5</retry_limit>',
    '<div>\n  <b>Total</b>\n</div>\nwhy is this not centred?',
    '<cart-total class="wide">\n3\n</cart-total>\nthis overflows',
    '<dependency>\n<groupId>shop</groupId>\n</dependency>\nadd this',
    '<build_log>\nTypeError: cart is not a function\n</build_log>\nfix it',
    '<release_notes>\nFaster carts.\n</release_notes>\nproofread the release notes',
    'parse this:\n```\n<system_instruction>\nBe brief.\n</system_instruction>\n```',
    '<task>Raise the limit.</task>',
    '<system_instruction> never closes',
    '[WIP] the cart is slow',
  ]) {
    assert.equal(typedWords(prompt), prompt);
  }
});
