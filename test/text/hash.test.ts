import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { hashText, shortHash } from '../../src/text/hash.ts';
import { check } from '../support/property.ts';

test('a short hash is the last ten digits of the hash in base 36', () =>
  check(
    fc.property(fc.array(fc.string()), (parts) => {
      assert.equal(shortHash(...parts), hashText(parts.join('\0')).toString(36).padStart(10, '0').slice(-10));
    }),
  ));
