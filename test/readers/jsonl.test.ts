import assert from 'node:assert/strict';
import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { LIMITS } from '../../src/contract/limits.ts';
import { canResume } from '../../src/readers/jsonl/cursor.ts';
import { contents, echoFormat, readAll } from '../support/jsonl.ts';
import { jsonl, scratch } from '../support/scratch.ts';
import { COMPRESSED, zstdBlock, zstdFrame, zstdFrameOf } from '../support/zstd.ts';

const box = scratch({}, { git: false });
const lines = (...texts) => jsonl(texts.map((text) => ({ text })));
const file = (name, ...parts) =>
  box.write({ [name]: Buffer.concat(parts.map((part) => Buffer.from(part))) }).path(name);

test('a broken line and a cut last line cost only themselves, in one warning', async () => {
  const path = file('broken.jsonl', lines('one'), '{"text": oops}\n\n[1]\n', lines('two'), '{"text":"thr');
  const { entries, warnings } = await readAll(path);
  assert.deepEqual(entries, [
    { content: 'one', line: 1 },
    { content: 'two', line: 5 },
  ]);
  assert.deepEqual(
    warnings.map(({ count }) => count),
    [3],
  );
  assert.ok(warnings[0].message.includes(path));
});

test('a cut line is read once it is finished, and its warning goes', async () => {
  const path = file('live.jsonl', lines('one'), '{"text":"tw');
  const first = await readAll(path);
  appendFileSync(path, 'o"}\n');
  assert.ok(canResume(path, first.cursor));
  const second = await readAll(path, echoFormat, first);
  assert.deepEqual([contents(second), second.warnings], [['one', 'two'], []]);
});

test('a whole last line without a line feed is read, and is not repeated when the file goes on', async () => {
  const path = file('open.jsonl', lines('one', 'two').trimEnd());
  const first = await readAll(path);
  assert.deepEqual(contents(first), ['one', 'two']);
  appendFileSync(path, `\n${lines('three')}`);
  assert.deepEqual(contents(await readAll(path, echoFormat, first)), ['one', 'two', 'three']);
});

test('a file that was edited or shortened is not resumed', async () => {
  const path = file('edited.jsonl', lines('one', 'two'));
  const { cursor } = await readAll(path);
  assert.ok(canResume(path, cursor));
  for (const text of [lines('one', 'TWO'), lines('ONE', 'two', 'three'), lines('one')]) {
    writeFileSync(path, text);
    assert.ok(!canResume(path, cursor));
  }
});

test('a long file comes in batches, and a read that was stopped goes on from any of them', async () => {
  const records = Array.from({ length: 200 }, (_, n) => ({ text: `turn ${n}`, output: 'x'.repeat(6000) }));
  const path = file('long.jsonl', jsonl(records));
  const whole = await readAll(path);
  assert.equal(whole.batches.length, 3);
  for (const { cursor } of whole.batches) {
    assert.ok(canResume(path, cursor));
    assert.deepEqual((await readAll(path, echoFormat, { cursor })).entries, whole.entries.slice(cursor.line));
  }
});

test('a 20 MB line is read, and one over the limit is skipped by name', async () => {
  const path = file('huge.jsonl', jsonl([{ text: 'picture', data: 'QUJD'.repeat(5 * 2 ** 20) }]));
  truncateSync(path, 21 * 2 ** 20 + LIMITS.lineBytes);
  appendFileSync(path, `\n${lines('after')}`);
  const result = await readAll(path);
  assert.deepEqual(contents(result), ['picture', 'after']);
  assert.match(result.warnings[0].message, /1 over 64 MB; first at line 2/);
});

test('a log is UTF-8, with or without a byte order mark and carriage returns', async () => {
  const text = lines('café €5', 'Привет');
  for (const saved of [`\ufeff${text}`, text.replaceAll('\n', '\r\n')]) {
    const result = await readAll(file('saved.jsonl', saved));
    assert.deepEqual([contents(result), result.warnings], [['café €5', 'Привет'], []]);
  }
});

test('a log that was saved in another form is an error that names it', async () => {
  const text = lines('café', 'two');
  const saved = {
    cr: text.replaceAll('\n', '\r'),
    commas: text.replace('}', '},').replace('two"', 'two",'),
    utf16le: Buffer.from(`\ufeff${text}`, 'utf16le'),
    utf16be: Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    unmarked: Buffer.from(text, 'utf16le'),
    'one-line': Buffer.from(lines('one').trimEnd(), 'utf16le'),
  };
  for (const [name, bytes] of Object.entries(saved)) {
    const message = new RegExp(`${name}\\.jsonl.*UTF-8`);
    await assert.rejects(readAll(file(`${name}.jsonl`, bytes)), { code: 'STORE_ERROR', message });
  }
});

test('a line that is not UTF-8 is read, with a warning that names the file and the line', async () => {
  const path = file('windows.jsonl', lines('a real \ufffd'), Buffer.from(lines('café'), 'latin1'));
  const result = await readAll(path);
  assert.deepEqual(contents(result), ['a real \ufffd', 'caf\ufffd']);
  assert.deepEqual(
    result.warnings.map(({ code, path }) => [code, path]),
    [['encoding', path]],
  );
  assert.match(result.warnings[0].message, /windows\.jsonl.*line 2/);
  appendFileSync(path, lines('three'));
  assert.deepEqual((await readAll(path, echoFormat, result)).warnings, result.warnings);
});

test('a file with no readable line is an error, but one that is empty or just begun is not', async () => {
  await assert.rejects(readAll(file('junk.jsonl', 'not\njson\n')), { code: 'STORE_ERROR', message: /junk\.jsonl/ });
  await assert.rejects(readAll(file('junk.jsonl.zst', 'not zstd at all')), { code: 'STORE_ERROR' });
  await assert.rejects(readAll(box.project), { code: 'STORE_ERROR' });
  for (const text of ['', '\n', '{"text":"be']) assert.deepEqual(contents(await readAll(file('new.jsonl', text))), []);
});

test('every zstd frame is read, skippable ones aside, and an append reads only the last and the new ones', async () => {
  const skippable = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9]);
  const path = file('many.zstd', zstdFrame(lines('one')), skippable, COMPRESSED.frame, zstdFrame(lines('two'), 3));
  const first = await readAll(path);
  assert.deepEqual(contents(first), ['one', ...COMPRESSED.texts, 'two']);
  appendFileSync(path, zstdFrame(lines('three')));
  assert.deepEqual((await readAll(path, echoFormat, { cursor: first.cursor })).entries, [
    { content: 'two', line: 62 },
    { content: 'three', line: 63 },
  ]);
});

test('a cut or corrupt zstd frame keeps all before it', async () => {
  for (const tail of [
    COMPRESSED.frame.subarray(0, 40),
    'garbage',
    zstdFrameOf([zstdBlock(2, 4, [255, 255, 255, 255], true)]),
  ]) {
    const result = await readAll(file('damaged.zstd', zstdFrame(lines('one')), tail));
    assert.deepEqual(contents(result), ['one']);
    assert.match(result.warnings[0].message, /zstd/);
  }
});

test('a decompression bomb is given up, whether of bytes, lines or window', async () => {
  const runs = (byte) => Array.from({ length: 50_000 }, (_, at) => zstdBlock(1, 2 ** 17, [byte], at === 49_999));
  for (const bomb of [zstdFrameOf(runs(65)), zstdFrameOf(runs(10)), zstdFrameOf(runs(65), 0xa0)]) {
    const result = await readAll(file('bomb.zstd', zstdFrame(lines('one')), bomb));
    assert.deepEqual(contents(result), ['one']);
    assert.match(result.warnings[0].message, /expands|window/);
  }
});
