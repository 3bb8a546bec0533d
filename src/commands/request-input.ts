import { createReadStream } from 'node:fs';
import { invalid, messageOf, RecallError } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { requestTooLarge } from '../contract/validation.ts';
import { decodeText } from '../text/decode.ts';
import { parseData } from '../text/parse-data.ts';

/** How long an open but silent pipe is waited for when no request was named. Some hosts leave one on stdin. */
const SILENCE_MS = 3000;
const FILE_NAME = /^[^\s{]{1,500}\.(?:json|ya?ml)$/i;

const noRequest = (): RecallError =>
  invalid(
    'No request was given. Pass it as flags (see --help) or as one JSON argument, or name a JSON or YAML file with --input (- for a pipe).',
  );

/** The value of a request that comes as an argument, from a file, or through a pipe. */
export async function readRequest(argument: string | undefined, input: string | undefined): Promise<unknown> {
  if (argument !== undefined && input !== undefined)
    throw invalid('Give the request as an argument or with --input, not both.');
  if (argument === '-') return readRequest(undefined, argument);
  if (argument !== undefined && FILE_NAME.test(argument))
    throw invalid(`The argument is the request itself. To read a file, use --input ${argument}`);
  const text = argument ?? decodeText(await readBytes(input));
  if (Buffer.byteLength(argument ?? '') > LIMITS.requestBytes) throw requestTooLarge();
  if (!text.trim()) throw noRequest();
  try {
    return await parseData(text);
  } catch (error) {
    throw invalid(`The request is not valid JSON or YAML: ${messageOf(error)}. Mend it and send it again.`);
  }
}

async function readBytes(input: string | undefined): Promise<Buffer> {
  const isPiped = input === undefined || input === '-';
  if (isPiped && process.stdin.isTTY) throw noRequest();
  const stream = isPiped ? process.stdin : createReadStream(input);
  const silence = input === undefined ? setTimeout(() => stream.destroy(noRequest()), SILENCE_MS) : undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      clearTimeout(silence);
      size += chunk.length;
      if (size > LIMITS.requestBytes) throw requestTooLarge();
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw error instanceof RecallError
      ? error
      : invalid(`Cannot read the request: ${messageOf(error)}. Check --input.`);
  } finally {
    clearTimeout(silence);
  }
}
