import { expect } from 'vitest';

export function* refused(reply, rule) {
  const { failed, text } = yield reply;
  expect({ failed, text }).toMatchObject({
    failed: true,
    text: expect.stringMatching(new RegExp(`\\[MISSION GUARD\\] ${rule}`)),
  });
  return text;
}

export function* allowed(reply) {
  const heard = yield reply;
  expect(heard.failed, heard.text).toBe(false);
  return heard;
}
