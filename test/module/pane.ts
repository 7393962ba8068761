import { until } from '../support/index.ts';

/** Moves the keyboard to the band, whose focus starts on Details. */
export async function focusBand(terminal) {
  await terminal.waitFor('[ Details ] ctrl+x tab');
  terminal.keys('C-x', 'Tab');
  await until(() => !terminal.capture().includes('shift+tab to cycle'));
}

export async function openPane(terminal) {
  await focusBand(terminal);
  terminal.keys('Enter');
  await terminal.waitFor('Stop the mission');
}
