import { expect, test } from 'vitest';
import { OrderSheet } from './OrderSheet';

const place = (task, cluster) => ({ task, cluster, part: '' });

const stored = (task, cluster, fields) => ({
  ...{
    ...place(task, cluster),
    owner: 'Thing/one',
    version: '"old"',
    orderedAt: 5,
    isAnswered: true,
  },
  ...{ report: { output: 'seen', error: 'refused' }, ...fields },
});

const sheetWith = (...orders) => new OrderSheet('Thing/one', orders, json => json);

test('an order that is given again writes nothing, and has its report', () => {
  const sheet = sheetWith(stored('probe', 'east'));
  expect(sheet.give(place('probe', 'east'), 'old')).toEqual({
    isAnswered: true,
    output: 'seen',
    error: 'refused',
  });
  expect([sheet.changes('complete'), sheet.awaitedSince(9)]).toEqual([[], undefined]);
});

test('another input is awaited, and has the last output but not its error', () => {
  const sheet = sheetWith(stored('probe', 'east'), stored('probe', 'west', { isAnswered: false }));
  expect(sheet.give(place('probe', 'east'), 'new')).toEqual({ isAnswered: false, output: 'seen' });
  expect(sheet.awaitedSince(9)).toBe(9);
  sheet.give(place('probe', 'west'), 'old');
  expect(sheet.awaitedSince(9)).toBe(5);
  expect(sheet.changes('complete')).toMatchObject([{ cluster: 'east', json: '"new"' }]);
});

test.each([
  ['failed', []],
  ['complete', ['probe dropped']],
  ['paused', ['probe dropped', 'deliver blank']],
  ['removed', ['probe dropped', 'deliver dropped']],
])('what a pass that is %s leaves out', (outcome, expected) => {
  const sheet = sheetWith(stored('probe', 'east'), stored('deliver', 'east'));
  expect(sheet.changes(outcome).map(each => `${each.task} ${each.becomes}`)).toEqual(expected);
});

test('a delivery that is finished is not taken back a second time', () => {
  const sheet = sheetWith(stored('deliver', 'east'), stored('deliver', 'west'));
  sheet.finish(place('deliver', 'east'));
  expect(sheet.deliveries()).toMatchObject([{ cluster: 'west' }]);
  expect(sheet.changes('complete')).toMatchObject([{ cluster: 'east', becomes: 'dropped' }]);
});
